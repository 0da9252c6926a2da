import { isDeepStrictEqual } from 'node:util';
import { valueAt } from '@aicr/kube';
import { MASKED, mapScalars } from '../text/credentials.ts';
import { compareText } from '../text/text.ts';
import { isMap, type Values } from '../yaml/values.ts';
import { HIDDEN_VALUE } from './operators.ts';

/** `from` and `to` may be secret. */
export interface ValueDifference {
  path: string[];
  change: 'added' | 'removed' | 'changed';
  from?: unknown;
  to?: unknown;
}

const kindOf = (from: unknown, to: unknown) =>
  from === undefined ? 'added' : to === undefined ? 'removed' : 'changed';

const isScalarOrList = (value: unknown) => value !== undefined && value !== null && !isMap(value);

/** An empty map that comes or goes overrides none of the chart's defaults. */
export const overridesNothing = ({ from, to }: ValueDifference) =>
  isDeepStrictEqual(from === undefined ? to : to === undefined && from, {});

export function differencesAt(path: string[], from: unknown, to: unknown): ValueDifference[] {
  if (from === to) return [];
  const [before, after] = [from, to].map((value) => (value === undefined ? {} : value));
  if (isMap(before) && isMap(after)) {
    const keys = Object.keys({ ...before, ...after }).sort(compareText);
    // An empty map can be a setting of its own, as in `emptyDir: {}`.
    if (keys.length === 0 && !(from && to)) return [{ path, change: kindOf(from, to), from, to }];
    return keys.flatMap((key) => differencesAt([...path, key], valueAt(before, key), valueAt(after, key)));
  }
  const isUnknown = [from, to].includes(HIDDEN_VALUE) && [from, to].every(isScalarOrList);
  return isUnknown || isDeepStrictEqual(from, to) ? [] : [{ path, change: kindOf(from, to), from, to }];
}

/**
 * What differs between two sets of Helm values, sorted by path. As in Helm, maps merge and a list is one value. A value that a
 * snapshot did not keep differs only from one that is unset, null or a map.
 */
export function diffValues(from: Values, to: Values): ValueDifference[] {
  return differencesAt([], from, to);
}

/** A value for a report, with `MASKED` in place of whatever a snapshot did not keep. */
export const withHiddenMasked = (value: unknown): unknown =>
  mapScalars(value, [], (scalar) => (scalar === HIDDEN_VALUE ? MASKED : scalar));
