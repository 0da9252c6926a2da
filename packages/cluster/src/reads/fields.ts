import { isDeepStrictEqual } from 'node:util';
import { type KubeObject, namesKey, type PathStep, parseField, selectsItem } from '@aicr/kube';
import { isCredential, isMap, MASKED, mapScalars, type Values } from '@aicr/schema';

/** Kept of every object. Annotations are not, because tools copy whole objects and credentials into them. */
const ALWAYS_KEPT = [
  'apiVersion',
  'kind',
  ...[
    'name',
    'namespace',
    'uid',
    'generation',
    'creationTimestamp',
    'deletionTimestamp',
    'labels',
    'ownerReferences',
  ].map((key) => `metadata.${key}`),
];

/** Ends a field of which only its presence matters, so that a snapshot need not keep its value. */
const PRESENCE = '[?]';

export const presenceOf = (field: string) => `${field}${PRESENCE}`;

type Step = PathStep | { type: 'presence' };

/** Reads one of a read's `fields`. Throws a `SyntaxError` if it is not one. */
export function parseReadField(field: string): Step[] {
  if (!field.endsWith(PRESENCE)) return parseField(field);
  return [...parseField(field.slice(0, -PRESENCE.length)), { type: 'presence' }];
}

function stepCovers(kept: Step, asked: Step | undefined): boolean {
  if (kept.type === 'prefix' && asked?.type === 'prefix') return asked.prefix.startsWith(kept.prefix);
  if (kept.type === 'presence' || asked?.type !== 'key')
    return isDeepStrictEqual(kept, asked) || (kept.type === 'items' && !kept.where && asked?.type === 'items');
  return kept.type === 'items' ? !kept.where && /^\d+$/.test(String(asked.key)) : namesKey(kept, String(asked.key));
}

/** Those of `asked` that a projection to `kept` could leave out, in whole or in part. */
export function missingFields(kept: readonly string[], asked: readonly string[]): string[] {
  const unlisted = asked.filter((field) => !kept.includes(field));
  if (unlisted.length === 0) return [];
  const paths = [...ALWAYS_KEPT, ...kept].map(parseReadField);
  return unlisted.filter((field) => {
    const steps = parseReadField(field);
    return !paths.some((path) => path.every((step, depth) => stepCovers(step, steps[depth])));
  });
}

/** The rest of each path that goes on into this field of a map, or this item of a list. */
function into(paths: readonly Step[][], key: string, item?: { value: unknown }): Step[][] {
  const inside: Step[][] = [];
  for (const path of paths) {
    const step = path[0] as Step;
    if (step.type === 'anyDepth') inside.push(path, ...into([path.slice(1)], key, item));
    else if (step.type === 'presence') continue;
    else if (namesKey(step, key)) inside.push(path.slice(1));
    else if (item && step.type === 'items' && selectsItem(step, item.value))
      inside.push(path.slice(1), ...(step.where ? [[{ type: 'key', key: step.where[0] } as const]] : []));
  }
  return inside;
}

function pick(value: unknown, paths: readonly Step[][]): unknown {
  if (paths.length === 0) return undefined;
  if (paths.some((path) => path.length === 0)) return value;
  // A search passes through every map and list, and keeps only those that lead to a find.
  const isSearch = paths.every(([step]) => step?.type === 'anyDepth');
  if (Array.isArray(value)) {
    const items = value.map((item, index) => pick(item, into(paths, String(index), { value: item })));
    // An item of which nothing is kept stays as an empty one, so that the others keep their places.
    return isSearch && items.every((item) => item === undefined)
      ? undefined
      : items.map((item) => (item === undefined ? {} : item));
  }
  if (!isMap(value)) {
    if (!paths.some(([step]) => step?.type === 'presence')) return undefined;
    return value === null ? null : MASKED;
  }
  const kept: Values = {};
  for (const key of Object.keys(value)) {
    const field = pick(value[key], into(paths, key));
    if (field !== undefined && key !== '__proto__') kept[key] = field;
  }
  return isSearch && Object.keys(kept).length === 0 ? undefined : kept;
}

/** A function that copies an object's name, labels, owners and timestamps, and `fields`, and nothing else. */
export function projection(fields: readonly string[]): <T extends KubeObject>(object: T) => T {
  const paths = [...new Set([...ALWAYS_KEPT, ...fields])].map(parseReadField);
  return (object) => pick(object, paths) as typeof object;
}

export const isMetadataField = (field: string) => /^metadata\b/.test(field);

/** Whether keeping this field of an object would keep something that looks like a credential. */
export function holdsCredential(object: KubeObject, field: string): boolean {
  if (field.endsWith(PRESENCE)) return false;
  let found = false;
  mapScalars(pick(object, [parseField(field)]), [], (scalar, path) => {
    found ||= scalar !== undefined && isCredential(scalar, path);
  });
  return found;
}
