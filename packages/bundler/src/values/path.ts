import { type FieldPath, formatPath, InputError, isMap, type Values } from '@aicr/schema';

const MAX_STEPS = 64;
const SEGMENT = /^((?:\\.|[^\\.[\]])+)((?:\[\d{1,9}\])*)(\.|$)/s;

/** A path as Helm writes it: `a.b[0].c`, where a backslash makes the next character part of the key. */
export function parsePath(text: string): FieldPath {
  const path: (string | number)[] = [];
  for (let rest = text, more = true; more; ) {
    const [whole, key = '', indexes = '', dot] = SEGMENT.exec(rest) ?? [];
    if (whole === undefined) {
      throw new InputError(`found the path "${text}", expected one such as a.b[0].c, with \\. for a dot in a key`);
    }
    path.push(key.replace(/\\(.)/gs, '$1'));
    for (const [index] of indexes.matchAll(/\d+/g)) path.push(Number(index));
    if (path.length > MAX_STEPS) throw new InputError(`the path is deeper than the limit of ${MAX_STEPS} levels`);
    rest = rest.slice(whole.length);
    more = dot === '.';
  }
  return path;
}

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
