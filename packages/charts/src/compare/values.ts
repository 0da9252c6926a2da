import { type FieldPath, valueAt } from '@aicr/kube';
import type { Values } from '@aicr/schema';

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
