import {
  type CatalogView,
  type ComponentRef,
  defaultNamespace,
  isEnabled,
  isManifestOnly,
  manifestPathsOf,
  RECIPE,
  type Recipe,
  withPlainChart,
} from '@aicr/schema';
import { declaredTunings } from './node-tunings.ts';
import { followPlacement } from './placement.ts';

// One order whichever overlay set a field first, so that two recipes differ only where they mean to.
const FIELD_ORDER = Object.fromEntries(
  Object.keys(RECIPE.compiled.schema.properties?.componentRefs?.items?.properties ?? {}).map((field) => [
    field,
    undefined,
  ]),
);

/** `ref` with its unset fields taken from `defaults`. */
function filled(ref: ComponentRef, defaults: Partial<ComponentRef>): ComponentRef {
  return Object.fromEntries(
    Object.entries({ ...FIELD_ORDER, ...defaults, ...ref }).filter(([, value]) => value !== undefined),
  ) as ComponentRef;
}

/** The entry with its fields in the order in which every recipe has them. */
export const inFieldOrder = (ref: ComponentRef) => filled(ref, {});

function withContract(ref: ComponentRef, { registry, files }: CatalogView): ComponentRef {
  const { readiness, customChecks, crds } = registry.get(ref.name) ?? {};
  const hydrated = filled(ref, structuredClone({ readiness, customChecks, crds }));
  if (hydrated.nodeTunings || !hydrated.customChecks?.includes('skyhookReady')) return hydrated;
  const manifests = manifestPathsOf(ref);
  return { ...hydrated, nodeTunings: [...new Set(manifests.flatMap((path) => declaredTunings(files.source(path))))] };
}

/** Fills everything that the overlays left unset from the component's registry entry. */
export function withDefaults(ref: ComponentRef, catalog: CatalogView): ComponentRef {
  const entry = catalog.registry.get(ref.name) ?? { name: ref.name };
  const { helm, kustomize } = entry;
  const identity = { name: ref.name, namespace: defaultNamespace(entry), manifestFiles: entry.manifestFiles };
  const installed =
    (ref.type ?? (kustomize ? 'Kustomize' : 'Helm')) === 'Kustomize'
      ? filled(ref, {
          ...identity,
          type: 'Kustomize',
          source: kustomize?.defaultSource,
          tag: kustomize?.defaultTag,
          path: kustomize?.defaultPath,
        })
      : filled(ref, {
          ...identity,
          chart: helm?.defaultChart || undefined,
          type: 'Helm',
          source: helm?.defaultRepository ?? '',
          version: helm?.defaultVersion || undefined,
        });
  if (isManifestOnly(installed) && entry.manifestVersion) installed.manifestVersion ??= entry.manifestVersion;
  return withContract(withPlainChart(installed), catalog);
}

/** Fills the contracts that a recipe's enabled components lack, as those of Go AICR do. Nothing else changes. */
export function hydrateRecipe(recipe: Recipe, catalog: CatalogView): Recipe {
  const componentRefs = recipe.componentRefs.map((ref) => (isEnabled(ref) ? withContract(ref, catalog) : ref));
  const withOwnContract = new Set(recipe.componentRefs.filter(({ readiness }) => readiness).map(({ name }) => name));
  return followPlacement({ ...recipe, componentRefs }, catalog, (ref) => {
    const entry = catalog.registry.get(ref.name);
    if (!entry || withOwnContract.has(ref.name)) return ref;
    return { ...ref, namespace: defaultNamespace(entry), releaseName: undefined };
  });
}
