import type { FieldPath } from '@aicr/kube';
import {
  type CatalogView,
  collectProblems,
  compareVersions,
  compilePattern,
  type Diagnostic,
  didYouMean,
  type FieldError,
  groupBy,
  hookPath,
  loadUpgrades,
  locate,
  type Pin,
  parseVersion,
  type RegistryEntry,
  recordsCovering,
  sameVersion,
  testsOf,
  type Upgrades,
} from '@aicr/schema';
import { unpinnedImages } from './images.ts';
import { stepErrors } from './steps.ts';
import { transitionErrors } from './transitions.ts';
import { isOwn, unreferencedFiles } from './unreferenced.ts';

function unknownComponent(name: string | undefined, path: FieldPath, { registry }: CatalogView): FieldError[] {
  if (name === undefined || registry.has(name)) return [];
  return [{ path, message: `"${name}" is not in the registry${didYouMean(name, registry.keys())}` }];
}

function referenceErrors({ document }: Upgrades, catalog: CatalogView): FieldError[] {
  return (document.transitions ?? []).flatMap(({ hooks = [], affectedComponents = [] }, index) => [
    ...hooks.flatMap((hook, position) => {
      const file = hookPath(document.component, hook);
      const path = ['transitions', index, 'hooks', position, 'file'];
      return catalog.files.has(file) ? [] : [{ path, message: `${file} is not in the catalog` }];
    }),
    ...affectedComponents.flatMap((name, position) =>
      unknownComponent(name, ['transitions', index, 'affectedComponents', position], catalog),
    ),
  ]);
}

function patternErrors(pattern: string | undefined, path: FieldPath): FieldError[] {
  const problems: Diagnostic[] = [];
  if (pattern !== undefined) collectProblems(problems, () => compilePattern(pattern));
  return problems.map(({ message }) => ({ path, message }));
}

function requiresErrors({ document }: Upgrades, catalog: CatalogView): FieldError[] {
  return testsOf(document).flatMap(({ test, path }) => [
    ...unknownComponent(test.component, [...path, 'component'], catalog),
    ...patternErrors(test.matches, [...path, 'matches']),
    ...patternErrors(test.notMatches, [...path, 'notMatches']),
  ]);
}

function lintRecords(catalog: CatalogView, file: string, upgrades: Upgrades, pins: readonly Pin[]): Diagnostic[] {
  const { files } = catalog;
  const { component, transitions = [] } = upgrades.document;
  const versions = pins.flatMap(({ version }) => parseVersion(version, upgrades.formerVersions) ?? []);
  const hookFiles = transitions.flatMap(({ hooks = [] }) => hooks.map((hook) => hookPath(component, hook)));
  return [
    ...locate(files.source(file), [
      ...stepErrors(upgrades.document),
      ...transitionErrors(upgrades, versions.sort(compareVersions).at(-1)),
      ...referenceErrors(upgrades, catalog),
      ...requiresErrors(upgrades, catalog),
    ]),
    ...hookFiles.flatMap((path) => (files.has(path) ? unpinnedImages(files.source(path)) : [])),
  ];
}

function lintCoverage(
  catalog: CatalogView,
  entry: RegistryEntry,
  upgrades: Upgrades | undefined,
  pins: readonly Pin[],
) {
  const allowlist = entry.upgrades?.allowlist ?? [];
  const uncovered = pins.filter(({ version }) => recordsCovering(upgrades, version).length === 0);
  const unexcused = uncovered
    .filter((pin) => !allowlist.some(({ version }) => sameVersion(version, pin.version)))
    .map(({ version, problem }) =>
      problem(
        `no upgrade record of ${entry.name} has ${version} in its "to"; write one (aicr record draft starts it), or give a reason in upgrades.allowlist`,
      ),
    );
  const stale = allowlist.flatMap(({ version }, index) => {
    const isIt = (pin: Pin) => sameVersion(version, pin.version);
    if (uncovered.some(isIt)) return [];
    const why = pins.some(isIt) ? 'a record covers it' : 'nothing pins it';
    const message = `the allowlist entry for ${version} is stale: ${why}`;
    return [catalog.locateInRegistry(entry.name, { path: ['upgrades', 'allowlist', index, 'version'], message })];
  });
  return [...unexcused, ...stale.filter(isOwn)];
}

/** Every problem of a catalog's upgrade records, and each pin that no record covers. */
export function lintUpgrades(catalog: CatalogView, pins: readonly Pin[]): Diagnostic[] {
  const problems = unreferencedFiles(catalog);
  const pinsOf = groupBy(pins, ({ component }) => component);
  for (const name of new Set([...catalog.registry.keys(), ...pinsOf.keys()])) {
    const entry = catalog.registry.get(name) ?? { name };
    const own = pinsOf.get(name) ?? [];
    collectProblems(problems, () => {
      const upgrades = loadUpgrades(catalog, name);
      if (upgrades) problems.push(...lintRecords(catalog, entry.upgrades?.file as string, upgrades, own));
      problems.push(...lintCoverage(catalog, entry, upgrades, own));
    });
  }
  return problems;
}
