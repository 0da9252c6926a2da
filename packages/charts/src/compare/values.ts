import { type FieldPath, valueAt } from '@aicr/kube';
import { groupBy, isMap, type Values } from '@aicr/schema';

/** The highest part of each path that a chart's default values lack. */
export function unlistedValues(paths: readonly FieldPath[], defaults: Values): FieldPath[] {
  const unlisted = paths.flatMap((path) => {
    const depth = path.findIndex((_, index) => valueAt(defaults, ...path.slice(0, index + 1)) === undefined);
    if (depth < 0) return [];
    const parent = valueAt(defaults, ...path.slice(0, depth));
    // An empty map or list, such as `nodeSelector: {}`, takes any key.
    const isOpen = depth > 0 && typeof parent === 'object' && Object.keys(parent ?? {}).length === 0;
    return isOpen ? [] : [path.slice(0, depth + 1)];
  });
  return [...new Map(unlisted.map((path) => [JSON.stringify(path), path])).values()];
}

export function withoutValues(values: Values, paths: readonly FieldPath[]): Values {
  const byKey = groupBy(paths, ([first]) => first);
  const kept = Object.entries(values).flatMap(([key, value]) => {
    const below = (byKey.get(key) ?? []).map((path) => path.slice(1));
    if (below.some((path) => path.length === 0)) return [];
    return [[key, below.length > 0 && isMap(value) ? withoutValues(value, below) : value]];
  });
  return Object.fromEntries(kept);
}
