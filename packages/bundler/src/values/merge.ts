import { isDeepStrictEqual } from 'node:util';
import { type FieldPath, valueAt } from '@aicr/kube';
import {
  type CatalogFiles,
  type CatalogView,
  type ComponentRef,
  effectiveValues,
  mergeValues,
  startsWithPath,
  updateAt,
  type Values,
} from '@aicr/schema';
import { outerPath } from './path.ts';
import { type Scheduling, withScheduling } from './scheduling.ts';
import { type Setting, withErrorPrefix } from './set.ts';

export interface GivenValues {
  /** The contents of values files, in order. */
  files: readonly Values[];
  settings: readonly Setting[];
  /** Where an earlier bundle's settings are in the recipe's values. They still override the scheduling flags. */
  keptPaths: readonly FieldPath[];
}

export interface ComponentValues {
  values: Values;
  /** The recipe's entry, with the values files and the settings in its overrides. */
  ref: ComponentRef;
  /** The paths of the settings, new and kept. */
  setPaths: FieldPath[];
}

/** The entry with these overrides, in a form whose effective values are exactly `stated`. */
function withOverrides(given: ComponentRef, overrides: Values, stated: Values, files: CatalogFiles): ComponentRef {
  const ref = { ...given, overrides };
  if (isDeepStrictEqual(effectiveValues(ref, files), stated)) return ref;
  // A setting can replace a map, but overrides are merged with it.
  const { valuesFile: _, ...withoutFile } = ref;
  return { ...(ref.valuesOrigin ? ref : withoutFile), values: stated };
}

/** The recipe's values, the values files, the scheduling flags and the settings, each over those before it. */
export function componentValues(
  given: ComponentRef,
  { files, registry }: CatalogView,
  scheduling: Scheduling,
  own: GivenValues,
): ComponentValues {
  const scheduled = (stated: Values, setPaths: readonly FieldPath[]) =>
    setPaths.reduce(
      (values, path) => updateAt(values, path, () => valueAt(stated, ...path)),
      withScheduling(stated, registry.get(given.name), scheduling),
    );
  const presentIn = (values: Values) => (path: FieldPath) => valueAt(values, ...path) !== undefined;

  let stated = own.files.reduce(mergeValues, effectiveValues(given, files));
  let overrides = own.files.reduce(mergeValues, given.overrides ?? {});
  let setPaths = own.keptPaths.filter(presentIn(stated));
  for (const { label, path, value } of own.settings) {
    const outer = outerPath(path);
    const related = setPaths.filter((other) => startsWithPath(other, outer) || startsWithPath(outer, other));
    // A setting may name an item that the scheduling flags added to a list, so the recipe takes the whole list.
    const changed = withErrorPrefix(label, () => updateAt(scheduled(stated, related), path, () => value));
    const put = (values: Values) => updateAt(values, outer, () => valueAt(changed, ...outer));
    [stated, overrides] = withErrorPrefix(label, () => [put(stated), put(overrides)] as const);
    const replaced = related.filter((other) => other.length === outer.length || !presentIn(stated)(other));
    setPaths = [...setPaths.filter((other) => !replaced.includes(other)), outer];
  }

  // A file also supplies the values that a recipe from a cluster was written without, unless it is empty.
  const { valuesOmitted: _, ...supplied } = given;
  const base = own.files.some((values) => Object.keys(values).length > 0) ? supplied : given;
  const ref = own.files.length + own.settings.length > 0 ? withOverrides(base, overrides, stated, files) : given;
  return { values: scheduled(effectiveValues(ref, files), setPaths), ref, setPaths };
}
