import { isDeepStrictEqual } from 'node:util';
import { valueAt } from '@aicr/kube';
import {
  type ComponentRef,
  effectiveValues,
  formatValuePath,
  fromLeaves,
  leavesOf,
  mergeValues,
  type Values,
} from '@aicr/schema';
import type { Catalog } from '../catalog/catalog.ts';
import { isOwnFile, type Part } from '../catalog/parts.ts';
import { digestOf } from '../provenance/digest.ts';
import { settingsOf } from '../resolve/settings.ts';

type Leaf = ReturnType<typeof leavesOf>[number];

/** What the user set in a recipe. `guessed` are values that may have come from an earlier catalog instead. */
export interface OwnValues {
  certain: Leaf[];
  guessed: Leaf[];
}

const differences = (values: Values | undefined, from: Values | undefined) =>
  leavesOf(values).filter(({ path, value }) => !isDeepStrictEqual(value, valueAt(from, ...path)));

/** The values of `earlier` that the catalog did not give it. `current` is the component as `parts` resolve it today. */
export function ownValues(
  earlier: ComponentRef,
  current: ComponentRef,
  catalog: Catalog,
  parts: readonly Part[],
): OwnValues {
  const { values = {}, overrides = {}, valuesOrigin } = earlier;
  const certain = valuesOrigin ? differences(overrides, valuesOrigin.overrides) : [];
  // Without a record of what the catalog gave, whatever differs from today's catalog may be the user's.
  let unexplained: Values = overrides;
  if (valuesOrigin) {
    const isEdited = earlier.values && digestOf(values) !== valuesOrigin.digest;
    const unshadowed = leavesOf(values).filter(({ path }) => valueAt(overrides, ...path) === undefined);
    unexplained = isEdited ? fromLeaves(unshadowed) : {};
  }
  // What the user's overlays say today is newer than the recipe.
  const settings = parts.filter(({ path }) => isOwnFile(catalog, path)).flatMap(settingsOf);
  const inOverlays = new Set(settings.filter(({ component }) => component === current.name).map(({ name }) => name));
  const today = mergeValues(effectiveValues(current, catalog.files), current.overrides ?? {});
  const guessed = differences(unexplained, today).filter(({ path }) => !inOverlays.has(formatValuePath(path)));
  return { certain, guessed };
}
