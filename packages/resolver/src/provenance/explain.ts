import { isDeepStrictEqual } from 'node:util';
import { type FieldPath, valueAt } from '@aicr/kube';
import {
  type ComponentRef,
  constraintsOf,
  type Diagnostic,
  effectiveValues,
  expectedOneOf,
  formatValuePath,
  groupBy,
  InputError,
  isEnabled,
  leavesOf,
  locateError,
  ownerOf,
  type Recipe,
  valuesFilesOf,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { profileChoiceOf, withProfile } from '../resolve/profile.ts';
import { partsFor } from '../resolve/select.ts';
import { locateSetting, type PartSetting, settingsOf } from '../resolve/settings.ts';

/** A setting's value, and the place that gave it. */
export interface Provenance {
  value: unknown;
  file: string;
  line?: number;
}

export interface Explained extends Provenance {
  name: string;
  /** The different values that earlier files had, the latest first. */
  replaces: Provenance[];
}

export interface Explanation {
  component: string;
  fields: Explained[];
  values: Explained[];
  /** Those on the component, and those on the whole cluster. */
  constraints: Explained[];
}

/** Where a registry entry sets each field of a component. */
const REGISTRY_FIELDS: Record<string, FieldPath[]> = {
  namespace: ['helm', 'kustomize', 'manifest'].map((group) => [group, 'defaultNamespace']),
  releaseName: [],
  source: [
    ['helm', 'defaultRepository'],
    ['kustomize', 'defaultSource'],
  ],
  chart: [['helm', 'defaultChart']],
  version: [['helm', 'defaultVersion']],
  tag: [['kustomize', 'defaultTag']],
  path: [['kustomize', 'defaultPath']],
  manifestVersion: [['manifestVersion']],
  valuesFile: [],
  dependencyRefs: [],
  enabled: [],
};

const at = (value: unknown, { file = '', line }: Diagnostic): Provenance => ({ value, file, line });

/** `candidates` are in the order in which they apply. A value that the last of them did not give comes from `otherwise`. */
function explained(name: string, value: unknown, candidates: Provenance[], otherwise: string): Explained {
  const last = candidates.at(-1);
  const winner = last && isDeepStrictEqual(last.value, value) ? last : { value, file: otherwise };
  return { name, ...winner, replaces: candidates.filter((other) => !isDeepStrictEqual(other.value, value)).reverse() };
}

/** Gives the places at which a component's values files set a path. */
function placesInFiles(ref: ComponentRef, { files }: Catalog): (path: string[]) => Provenance[] {
  const read = valuesFilesOf(ref, files).map((file) => ({ source: files.source(file), values: files.values(file) }));
  return (path) =>
    read.flatMap(({ source, values }) => {
      const value = valueAt(values, ...path);
      return value === undefined ? [] : [at(value, locateError(source, { path, message: '' }))];
    });
}

/**
 * Each setting of a component in a recipe that this catalog has just resolved, with the file that set it. `inheritedFrom`
 * names the earlier recipe, if it had one.
 */
export function explainComponent(catalog: Catalog, recipe: Recipe, component: string, inheritedFrom = ''): Explanation {
  const ref = recipe.componentRefs.find(({ name }) => name === component);
  if (!ref) {
    const names = recipe.componentRefs.map(({ name }) => name);
    throw new InputError(`the recipe has no component "${component}"; ${expectedOneOf(component, names)}`);
  }
  const { parts } = withProfile(catalog, partsFor(catalog, recipe.criteria ?? {}), profileChoiceOf(recipe));
  const settings = parts.flatMap(settingsOf).filter((setting) => (setting.component ?? component) === component);
  const placeOf = (setting: PartSetting) => at(setting.value, locateSetting(catalog, setting, ''));
  const inParts = (matches: (setting: PartSetting) => boolean) => settings.filter(matches).map(placeOf);
  const byName = groupBy(settings, ({ kind, name }) => `${kind} ${name}`);
  const named = (kind: PartSetting['kind'], name: string) => byName.get(`${kind} ${name}`)?.map(placeOf) ?? [];

  const entry = catalog.registry.get(component);
  const fields = Object.entries(REGISTRY_FIELDS).flatMap(([name, paths]) => {
    const value = name === 'enabled' ? (isEnabled(ref) ? undefined : false) : valueAt(ref, name);
    if (value === undefined || value === '') return [];
    const inRegistry = paths
      .filter((path) => valueAt(entry, ...path) !== undefined)
      .map((path) => at(valueAt(entry, ...path), catalog.locateInRegistry(component, { path, message: '' })));
    const candidates = [...inRegistry, ...named('field', name)];
    // The recipe may spell it differently, as with a chart's alias.
    return [explained(name, value, candidates, inheritedFrom || (candidates.at(-1)?.file ?? ''))];
  });

  const inValuesFiles = ref.valuesOrigin && placesInFiles(ref, catalog);
  const values = leavesOf(effectiveValues(ref, catalog.files)).map(({ path, value }) => {
    const name = formatValuePath(path);
    const candidates = inValuesFiles ? [...inValuesFiles(path), ...named('value', name)] : [];
    return explained(name, value, candidates, inheritedFrom);
  });

  const constraints = constraintsOf(recipe)
    .filter((constraint) => (ownerOf(constraint, recipe) ?? ref) === ref)
    .map(({ name, value, path }) => {
      const inList = (setting: PartSetting) =>
        setting.kind === 'constraint' && String(setting.path.slice(0, -1)) === String(path.slice(0, -1));
      const sameName = inParts((setting) => inList(setting) && setting.name === name);
      // A constraint on a Deployment is renamed with its release.
      const candidates =
        sameName.length > 0 ? sameName : inParts((setting) => inList(setting) && setting.value === value);
      return explained(name, value, candidates, inheritedFrom);
    });
  return { component, fields, values, constraints };
}
