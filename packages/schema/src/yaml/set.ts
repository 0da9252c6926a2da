import type { FieldPath } from '@aicr/kube';
import { formatPath, InputError } from '../load/errors.ts';
import { groupBy, isMap, type Values } from './values.ts';

/** A copy of `values` in which the value at `path` is what `change` makes of the present one. */
export function updateAt(values: Values, path: FieldPath, change: (present: unknown) => unknown): Values {
  function update(node: unknown, depth: number): unknown {
    const step = path[depth];
    if (step === undefined) return change(node);
    const refuse = (problem: string) => new InputError(`${formatPath(path.slice(0, depth))} ${problem}`);
    if (typeof step === 'string') {
      if (Array.isArray(node)) throw refuse('is a list; name an item with [0]');
      const map = isMap(node) ? node : {};
      return { ...map, [step]: update(Object.hasOwn(map, step) ? map[step] : undefined, depth + 1) };
    }
    if (isMap(node)) throw refuse('is a map, not a list');
    const list = Array.isArray(node) ? [...node] : [];
    if (step > list.length) throw refuse(`has no item ${step - 1}; the next free index is ${list.length}`);
    list[step] = update(list[step], depth + 1);
    return list;
  }
  return update(values, 0) as Values;
}

const KEYWORDS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** As in `helm --set`, only booleans, null and whole numbers are not text, so `1.10` and `007` keep their spelling. */
export function typedValue(text: string): unknown {
  if (KEYWORDS.has(text.toLowerCase())) return KEYWORDS.get(text.toLowerCase());
  return /^(0|-?[1-9]\d*)$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** A copy of `values` without those at these paths of keys. */
export function withoutValues(values: Values, paths: readonly FieldPath[]): Values {
  const byKey = groupBy(paths, ([first]) => first);
  const kept = Object.entries(values).flatMap(([key, value]) => {
    const below = (byKey.get(key) ?? []).map((path) => path.slice(1));
    if (below.some((path) => path.length === 0)) return [];
    return [[key, below.length > 0 && isMap(value) ? withoutValues(value, below) : value]];
  });
  return Object.fromEntries(kept);
}
