import { compareText } from '../text/text.ts';

/** Free-form data, such as Helm values. */
export type Values = Record<string, unknown>;

export function isMap(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Maps merge key by key; anything else replaces. A `null` is kept, since it tells Helm to drop the chart's default. */
export function mergeValues(base: Values, over: Values): Values {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(over)) {
    const earlier = merged.get(key);
    merged.set(key, isMap(earlier) && isMap(value) ? mergeValues(earlier, value) : value);
  }
  return Object.fromEntries(merged);
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Each value that is not a map with keys, with the keys that lead to it. */
export function leavesOf(values: Values = {}, parent: readonly string[] = []): { path: string[]; value: unknown }[] {
  return Object.entries(values).flatMap(([key, value]) =>
    isMap(value) && Object.keys(value).length > 0
      ? leavesOf(value, [...parent, key])
      : { path: [...parent, key], value },
  );
}

/** The values that have just these leaves. They merge as `mergeValues` would, each over those before it. */
export function fromLeaves(leaves: readonly { path: readonly string[]; value: unknown }[], depth = 0): Values {
  const endsHere = ({ path }: (typeof leaves)[number]) => path.length === depth + 1;
  const fields = [...groupBy(leaves, ({ path }) => path[depth])].map(([key, same]) => {
    const last = same.findLastIndex((leaf) => endsHere(leaf) && !isMap(leaf.value));
    if (last === same.length - 1) return [key, same[last]?.value];
    const below = same
      .slice(last + 1)
      .flatMap((leaf) => (endsHere(leaf) ? leavesOf(leaf.value as Values, leaf.path) : leaf));
    return [key, fromLeaves(below, depth + 1)];
  });
  return Object.fromEntries(fields);
}

/** Keys as a path for `--set`. */
export function formatValuePath(path: readonly string[]): string {
  return path.map((key) => key.replace(/[\\.[\]]/g, '\\$&')).join('.');
}

/** JSON in which the order of a map's keys makes no difference. */
export function canonicalJson(data: unknown): string {
  return JSON.stringify(data, (_, value) =>
    isMap(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value,
  );
}
