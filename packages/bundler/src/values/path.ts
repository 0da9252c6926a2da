import { isDeepStrictEqual } from 'node:util';
import type { FieldPath } from '@aicr/kube';

/** The path as far as its first list. Values are merged down to there, and a list is replaced whole. */
export function outerPath(path: FieldPath): FieldPath {
  const index = path.findIndex((step) => typeof step === 'number');
  return index < 0 ? path : path.slice(0, index);
}

/** The list that is present, if any, with the items that it lacks. */
export function union(present: unknown, added: readonly unknown[]): unknown[] {
  const all = [...(Array.isArray(present) ? present : []), ...added];
  return all.filter((item, index) => all.findIndex((other) => isDeepStrictEqual(item, other)) === index);
}
