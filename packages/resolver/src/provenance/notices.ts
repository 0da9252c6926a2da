import { valueAt } from '@aicr/kube';
import {
  BUILT_IN,
  type CatalogFiles,
  type ComponentUpgrades,
  catalogValues,
  collectProblems,
  type Diagnostic,
  distinctProblems,
  enabledComponents,
  formatValuePath,
  groupBy,
  leavesOf,
  optionName,
  REGISTRY,
  type Recipe,
  summarise,
  UPGRADES,
  type Values,
  valuesFilesOf,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { REGISTRY_PATH } from '../catalog/layers.ts';
import { isCopy, isOwnFile, type Part } from '../catalog/parts.ts';
import { profileChoiceOf, withProfile } from '../resolve/profile.ts';
import { partsFor } from '../resolve/select.ts';
import { locateSetting, lostSettings } from '../resolve/settings.ts';

const MAX_NAMED = 8;

function describeDrop(builtInPath: string, dropped: readonly string[]): string {
  const effect = dropped.length > 0 ? `and so drops ${summarise(dropped, MAX_NAMED)}` : 'and drops nothing from it';
  return `replaces ${BUILT_IN}${builtInPath} whole, ${effect}`;
}

const droppedValues = (from: Values, kept: Values) =>
  leavesOf(from)
    .filter(({ path }) => valueAt(kept, ...path) === undefined)
    .map(({ path }) => formatValuePath(path));

function replacedValuesFiles(catalog: Catalog, builtIn: CatalogFiles, paths: readonly string[]): Diagnostic[] {
  return paths
    .filter((path) => isOwnFile(catalog, path) && builtIn.has(path) && !isCopy(catalog, path))
    .map((path) => {
      const dropped = droppedValues(builtIn.values(path), catalog.files.values(path));
      const advice = dropped.length > 0 ? '; to keep them, set your values under overrides in an overlay' : '';
      return { file: catalog.files.source(path).name, message: describeDrop(path, dropped) + advice };
    });
}

/** A component has one `valuesFile`, so that of the user's overlay displaces that of a built-in one. */
function displacedValuesFiles(catalog: Catalog, parts: readonly Part[]): Diagnostic[] {
  const { files } = catalog;
  return lostSettings(parts, ({ path }) => !isOwnFile(catalog, path)).flatMap(({ lost, winner }) => {
    if (lost.kind !== 'field' || lost.name !== 'valuesFile' || !isOwnFile(catalog, winner.part.path)) return [];
    const kept = catalogValues({ name: String(lost.component), valuesFile: String(winner.value) }, files);
    const dropped = droppedValues(files.values(String(lost.value)), kept);
    return dropped.length > 0 ? [locateSetting(catalog, winner, describeDrop(String(lost.value), dropped))] : [];
  });
}

function recordsIn({ transitions = [], replaces, removal }: ComponentUpgrades): string[] {
  const records = transitions.map(({ from, to, verdict }) => `the ${verdict} record from "${from}" to "${to}"`);
  if (replaces) records.push(`the record for replacing ${replaces.component}`);
  if (removal) records.push('the record for its removal');
  return records;
}

function replacedRecords(catalog: Catalog, builtIn: CatalogFiles, components: readonly string[]): Diagnostic[] {
  return builtIn.document(REGISTRY_PATH, REGISTRY).components.flatMap(({ name, upgrades }) => {
    const own = catalog.registry.get(name)?.upgrades?.file;
    if (!components.includes(name) || !upgrades?.file || !own || !isOwnFile(catalog, own) || isCopy(catalog, own))
      return [];
    const kept = recordsIn(catalog.files.document(own, UPGRADES));
    const dropped = recordsIn(builtIn.document(upgrades.file, UPGRADES)).filter((record) => !kept.includes(record));
    return [{ file: catalog.files.source(own).name, message: describeDrop(upgrades.file, dropped) }];
  });
}

/** One notice for each setting, however many recipes and built-in files overrule it. */
function overruledSettings(catalog: Catalog, selections: readonly Part[][]): Diagnostic[] {
  const losses = selections
    .flatMap((parts) => lostSettings(parts, ({ path }) => isOwnFile(catalog, path)))
    .filter(({ winner }) => !isOwnFile(catalog, winner.part.path));
  return [...groupBy(losses, ({ lost }) => [lost.part.path, ...lost.path].join('/')).values()].map((group) => {
    const { lost } = group[0] as (typeof group)[number];
    const winners = [...new Set(group.map(({ winner }) => winner.part.path))].sort();
    const advice = group.every(({ winner }) => winner.part.at)
      ? `a profile sets it, so choose with ${optionName('profile')}`
      : 'for yours to apply later, give it more criteria';
    const subject = lost.kind === 'constraint' ? `the constraint ${lost.name}` : `this setting of ${lost.component}`;
    return locateSetting(catalog, lost, `${subject} loses to ${BUILT_IN}${summarise(winners)}; ${advice}`);
  });
}

/** Where the user's catalog and the built-in one take something away from each other in these recipes. */
export function catalogNotices(
  catalog: Catalog,
  recipes: readonly Recipe[],
  components = componentsOf(recipes),
): Diagnostic[] {
  const { builtIn, data, files } = catalog;
  if (data === undefined || !builtIn) return [];
  const refs = [
    ...recipes.flatMap(enabledComponents).filter((ref) => ref.valuesOrigin),
    ...components.map((name) => ({ name })),
  ];
  const selections = recipes
    .filter(({ metadata }) => !metadata?.adopted)
    .map((recipe) => withProfile(catalog, partsFor(catalog, recipe.criteria ?? {}), profileChoiceOf(recipe)).parts);
  const finders = [
    () => replacedValuesFiles(catalog, builtIn, [...new Set(refs.flatMap((ref) => valuesFilesOf(ref, files)))]),
    () => replacedRecords(catalog, builtIn, components),
    ...selections.map((parts) => () => displacedValuesFiles(catalog, parts)),
    () => overruledSettings(catalog, selections),
  ];
  // A file that does not load is reported by whatever needs it.
  const notices = finders.flatMap((find) => collectProblems([], find) ?? []);
  return distinctProblems(notices);
}

const componentsOf = (recipes: readonly Recipe[]) => [
  ...new Set(recipes.flatMap(enabledComponents).map(({ name }) => name)),
];
