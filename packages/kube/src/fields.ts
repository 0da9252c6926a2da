import { type FieldPath, type PathStep, parsePath } from './paths.ts';

/** The value at a path in data of unknown shape. */
export function valueAt(value: unknown, ...path: FieldPath): unknown {
  return path.reduce<unknown>(
    (parent, step) =>
      typeof parent === 'object' && parent !== null && Object.hasOwn(parent, step)
        ? (parent as Record<string, unknown>)[step]
        : undefined,
    value,
  );
}

/** The string at a path, unless it is empty. */
export function textAt(value: unknown, ...path: FieldPath): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

export function listAt(value: unknown, ...path: FieldPath): unknown[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** Whether a step names this key of a map, or this index of a list. */
export function namesKey(step: PathStep, key: string): boolean {
  if (step.type === 'prefix') return key.startsWith(step.prefix);
  return step.type === 'key' && String(step.key) === key;
}

/** Whether a step selects this item of a list by its content, or with all the others. */
export function selectsItem(step: PathStep, item: unknown): boolean {
  return step.type === 'items' && (!step.where || String(valueAt(item, step.where[0])) === step.where[1]);
}

const isContainer = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** The value, and all the maps and lists below it. */
const descendants = (value: unknown): object[] =>
  isContainer(value) ? [value, ...Object.values(value).flatMap(descendants)] : [];

/** What a search finds in a map. Where the path goes on, it passes over scalars. */
function found(map: unknown, step: PathStep, rest: readonly PathStep[]): unknown[] {
  const entries = isContainer(map) && !Array.isArray(map) ? Object.entries(map) : [];
  return entries
    .filter(([key, child]) => namesKey(step, key) && (rest.length === 0 || isContainer(child)))
    .map(([, child]) => child);
}

/**
 * Every value that a path selects. A key or a `[key=value]` that finds nothing gives `undefined`, where `[]`, `*` and `..`
 * give no value at all. `enter` may turn a scalar into data for the path to go on in, or into a symbol, which is its result.
 */
export function valuesAt(value: unknown, path: readonly PathStep[], enter = (scalar: unknown) => scalar): unknown[] {
  const [step, ...rest] = path;
  if (!step) return [value ?? undefined];
  const parent = isContainer(value) ? value : enter(value);
  if (typeof parent === 'symbol') return [parent];
  const below = (children: unknown[]) => children.flatMap((child) => valuesAt(child, rest, enter));
  switch (step.type) {
    case 'key':
      return below([valueAt(parent, step.key)]);
    case 'prefix':
      return below(found(parent, step, rest));
    case 'items': {
      const items = listAt(parent).filter((item) => selectsItem(step, item));
      return below(step.where && items.length === 0 ? [undefined] : items);
    }
    case 'anyDepth': {
      const [key = step, ...after] = rest;
      const children = descendants(parent).flatMap((each) => found(each, key, after));
      return children.flatMap((child) => valuesAt(child, after, enter));
    }
  }
}

/** A field must have one of some values. They are compared as text, so `1` equals `"1"`. */
export interface FieldTest {
  field: string;
  in: readonly (string | number | boolean)[];
}

/** `found` is for messages: the value, `unset`, or `something else` for a map, a list or the field of a Secret. */
export function testField(object: unknown, test: FieldTest, { secret = false } = {}): { met: boolean; found: string } {
  const value = valueAt(object, ...parsePath(test.field)) ?? undefined;
  if (value === undefined) return { met: false, found: 'unset' };
  const isScalar = typeof value !== 'object';
  return {
    met: isScalar && test.in.some((allowed) => String(allowed) === String(value)),
    found: isScalar && !secret ? String(value).slice(0, 80) : 'something else',
  };
}
