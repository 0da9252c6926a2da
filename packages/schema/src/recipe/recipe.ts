import { posix } from 'node:path';
import { compiled } from '../../generated/recipe.js';
import { componentListErrors } from '../contract/contract.ts';
import { API_VERSION, OWN_RECIPE_VERSION } from '../define/constants.ts';
import type { DocumentType } from '../load/document.ts';
import type { FieldError } from '../load/errors.ts';
import type { ComponentRef, Recipe } from './definition.ts';

function pinErrors({ values, valuesFile, valuesOrigin }: ComponentRef, index: number): FieldError[] {
  if (!values || valuesFile === valuesOrigin?.valuesFile) return [];
  const message =
    'a change of valuesFile has no effect while the values are pinned; set it in an overlay and run aicr recipe again, or delete values';
  return [{ path: ['componentRefs', index, 'valuesFile'], message }];
}

export const RECIPE: DocumentType<Recipe> = {
  compiled,
  rules: ({ componentRefs }) => [
    ...componentListErrors(componentRefs, ['componentRefs']),
    ...componentRefs.flatMap(pinErrors),
  ],
  normalise: (recipe) => ({ ...recipe, componentRefs: recipe.componentRefs.map(withPlainChart).map(withOneSwitch) }),
};

/** A chart's name without the repository alias that Go AICR puts in front of some, as in jetstack/cert-manager. */
export const chartName = (chart: string) => chart.slice(chart.lastIndexOf('/') + 1);

/** The entry with a bare chart name. In an OCI source, what stood in front of the name is a folder of the repository. */
export function withPlainChart(ref: ComponentRef): ComponentRef {
  if (!ref.chart?.includes('/')) return ref;
  const plain = { ...ref, chart: chartName(ref.chart) };
  if (ref.source?.startsWith('oci://')) plain.source = `${ref.source.replace(/\/+$/, '')}/${posix.dirname(ref.chart)}`;
  return plain;
}

/** `enabled` wins over the same key under `overrides`. Go AICR has a second switch there, `install`. */
const switchOf = ({ enabled, overrides }: ComponentRef) =>
  enabled ?? (overrides?.install === false ? false : overrides?.enabled);

/** The entry with its `enabled` under `overrides`, where Go AICR and aicr 0.1 read it too. */
export function withOneSwitch(given: ComponentRef): ComponentRef {
  const { enabled, ...ref } = given;
  const { install, ...others } = ref.overrides ?? {};
  if (enabled === undefined && install !== false) return ref;
  return { ...ref, overrides: { ...(install === false ? others : ref.overrides), enabled: switchOf(given) } };
}

export const isEnabled = (ref: ComponentRef): boolean => String(switchOf(ref)) !== 'false';

/** The name of a component's own Helm release. */
export function releaseNameOf({ name, releaseName }: Pick<ComponentRef, 'name' | 'releaseName'>): string {
  return releaseName ?? name;
}

/** The `apiVersion` to write: the oldest whose readers deploy this recipe as it is meant. */
export function recipeApiVersion({ metadata, componentRefs }: Recipe): NonNullable<Recipe['apiVersion']> {
  if (componentRefs.some((ref) => ref.values || releaseNameOf(ref) !== ref.name)) return OWN_RECIPE_VERSION;
  return metadata?.selectedProfile ? 'aicr.run/v1beta2' : API_VERSION;
}

export function enabledComponents(recipe: Recipe): ComponentRef[] {
  return recipe.componentRefs.filter(isEnabled);
}

/** The component has no upstream chart or kustomization: its manifests are all there is. */
export function isManifestOnly({ type, source }: ComponentRef): boolean {
  return type !== 'Kustomize' && !source;
}

/** The catalog's files that a component installs, before its chart and after it. */
export function manifestPathsOf({ preManifestFiles = [], manifestFiles = [] }: ComponentRef): string[] {
  return [...preManifestFiles, ...manifestFiles];
}
