import { isDeepStrictEqual } from 'node:util';
import {
  type ComponentRef,
  collectProblems,
  type DataFile,
  enabledComponents,
  hookPath,
  InputError,
  manifestPathsOf,
  optionName,
  type Recipe,
  type RecipeUse,
  readUpgrades,
  summarise,
  valuesFilesOf,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { REGISTRY_PATH } from '../catalog/layers.ts';
import { isCopy, isOwnFile } from '../catalog/parts.ts';
import { partsFor } from '../resolve/select.ts';
import { digestOf } from './digest.ts';

/** The fields of a registry entry that a recipe carries. Bundles and upgrade checks read the others from the catalog. */
const CARRIED_FIELDS = new Set([
  'helm',
  'kustomize',
  'manifest',
  'manifestVersion',
  'manifestFiles',
  'olderValues',
  'workloadNames',
  'readiness',
  'customChecks',
  'crds',
]);
const DESCRIPTIVE_FIELDS = new Set(['name', 'displayName', 'contractEvidence', 'evidenceNote']);

/** The user's files that a component takes content from when it is resolved. */
function carriedFiles(ref: ComponentRef, catalog: Catalog): DataFile[] {
  if (!ref.valuesOrigin) return [];
  const { name: component } = ref;
  const carried: DataFile[] = valuesFilesOf(ref, catalog.files)
    .filter((path) => isOwnFile(catalog, path))
    .map((path) => ({ path, component, digest: digestOf(catalog.files.values(path)) }));
  const fields = Object.entries(catalog.ownEntries.get(component) ?? {}).filter(([field]) => CARRIED_FIELDS.has(field));
  if (fields.length > 0) carried.push({ path: REGISTRY_PATH, component, digest: digestOf(Object.fromEntries(fields)) });
  return carried;
}

/** The user's files that each bundle and upgrade check of a component reads. */
function neededFiles(ref: ComponentRef, catalog: Catalog): DataFile[] {
  const { name: component } = ref;
  const paths = manifestPathsOf(ref);
  const record = catalog.registry.get(component)?.upgrades?.file;
  if (record) paths.push(record);
  // A record that does not load is reported by the commands that use it.
  const { transitions = [] } = collectProblems([], () => readUpgrades(catalog, component)) ?? {};
  for (const { hooks = [] } of transitions) paths.push(...hooks.map((hook) => hookPath(component, hook)));
  const own = [...new Set(paths)].filter((path) => isOwnFile(catalog, path));
  const fields = Object.keys(catalog.ownEntries.get(component) ?? {});
  if (fields.some((field) => !CARRIED_FIELDS.has(field) && !DESCRIPTIVE_FIELDS.has(field))) own.push(REGISTRY_PATH);
  return own.map((path) => ({ path, component }));
}

/** The files of the user's own catalog that a recipe depends on, as they are now. */
export function dataFilesOf(recipe: Recipe, catalog: Catalog): DataFile[] {
  const components = enabledComponents(recipe);
  const parts = components.some((ref) => ref.valuesOrigin) ? partsFor(catalog, recipe.criteria ?? {}) : [];
  return [
    ...parts
      .filter(({ path }) => isOwnFile(catalog, path))
      .map(({ path, document }) => ({ path, digest: digestOf(document) })),
    ...components.flatMap((ref) => [...carriedFiles(ref, catalog), ...neededFiles(ref, catalog)]),
  ];
}

const labelOf = ({ path, component }: DataFile) => (path === REGISTRY_PATH ? `${path} (${component})` : path);
const listOf = (files: readonly DataFile[]) => summarise([...new Set(files.map(labelOf))]);
const missingFrom = (others: readonly DataFile[]) => (file: DataFile) =>
  !others.some((other) => isDeepStrictEqual(other, file));

/** A recipe of aicr 0.1 or Go AICR does not say whether it was made with the user's own catalog. */
function unpinnedNotes(recipe: Recipe, { data }: Catalog): string[] {
  if (!recipe.metadata?.appliedOverlays?.length || recipe.componentRefs.some(({ values }) => values)) return [];
  return [
    data === undefined
      ? `the recipe does not pin its values, so values and records come from the built-in catalog; if it was made with ${optionName('data')}, pass that too`
      : "the recipe does not pin its values, so they come from today's values files, and overlays are not read again; aicr recipe --inherit-from writes one that does",
  ];
}

/** The user's files that set nothing, because their component has values of its own. */
function unusedFileNotes(recipe: Recipe, catalog: Catalog): string[] {
  const ownValues = enabledComponents(recipe).filter((ref) => ref.values && !ref.valuesOrigin);
  if (ownValues.length === 0) return [];
  const parts = partsFor(catalog, recipe.criteria ?? {});
  return ownValues.flatMap((ref) => {
    const overlays = parts.filter(({ document }) => document.spec.componentRefs?.some(({ name }) => name === ref.name));
    const unused = [...valuesFilesOf(ref, catalog.files), ...overlays.map(({ path }) => path)].filter((path) =>
      isOwnFile(catalog, path),
    );
    return unused.length > 0
      ? [`${ref.name} has values of its own in the recipe, so it takes none from ${summarise(unused)}`]
      : [];
  });
}

/** Checks that the catalog has the user's files that a recipe was made with. See `CatalogView.checkRecipe`. */
export function checkDataFiles(recipe: Recipe, catalog: Catalog, use: RecipeUse): string[] {
  const components = new Map(enabledComponents(recipe).map((ref) => [ref.name, ref]));
  const recorded = (recipe.metadata?.dataFiles ?? []).filter(({ component, digest }) => {
    const ref = components.get(component ?? '');
    return component === undefined || (digest ? ref?.valuesOrigin : ref);
  });
  const needed = recorded.filter(({ digest }) => !digest || use === 'resolve');
  if (catalog.data === undefined) {
    if (!recipe.metadata?.dataFiles) return unpinnedNotes(recipe, catalog);
    // A record that was added to the folder since could block an upgrade, or ship a migration.
    const what =
      needed.length > 0 ? `needs ${listOf(needed)} from that folder` : 'that folder may have upgrade records';
    throw new InputError(
      `the recipe was made with ${optionName('data')}, and ${what}; pass ${optionName('data')}, or if that folder is gone for good, delete metadata.dataFiles from the recipe`,
    );
  }

  const current = dataFilesOf(recipe, catalog);
  const gone = needed.filter(
    (file) => !current.some((now) => labelOf(now) === labelOf(file) && !now.digest === !file.digest),
  );
  if (use !== 'deploy')
    return gone.length > 0 ? [`the recipe was made with ${listOf(gone)}, which ${catalog.data} no longer has`] : [];

  const changed = [
    ...recorded.filter(missingFrom(current)),
    ...current.filter((file) => file.digest && !isCopy(catalog, file.path)).filter(missingFrom(recorded)),
  ];
  if (changed.length === 0) return [...unpinnedNotes(recipe, catalog), ...unusedFileNotes(recipe, catalog)];
  throw new InputError(
    `${catalog.data} has changed since the recipe was made: ${listOf(changed)}. To take the change, write the recipe again with aicr recipe --data ${catalog.data} --inherit-from RECIPE`,
  );
}
