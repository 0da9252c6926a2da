import { valueAt } from '@aicr/kube';
import { RE2JS, RE2JSException } from 're2js';
import { InputError } from '../load/errors.ts';
import type { Operators } from './definition.ts';
import { parseRange, parseVersion, rangeContains } from './versions.ts';

export const OPERATORS = ['absent', 'present', 'in', 'notIn', 'matches', 'notMatches', 'version', 'atMostOneOf'];

/** Stands for a Helm value that is set, but that a snapshot did not keep. */
export const HIDDEN_VALUE = Symbol('hidden value');

const patterns = new Map<string, RE2JS>();

/** RE2 takes time in proportion to the text, whatever the pattern. Throws an InputError for one that it cannot read. */
export function compilePattern(pattern: string): RE2JS {
  try {
    if (!patterns.has(pattern)) patterns.set(pattern, RE2JS.compile(pattern));
    return patterns.get(pattern) as RE2JS;
  } catch (cause) {
    if (!(cause instanceof RE2JSException)) throw cause;
    throw new InputError(`the pattern "${pattern}" of an upgrade record is not RE2 (${cause.message})`, { cause });
  }
}

/** The numbers in `v1.33.4-gke.1`, `containerd://2.0.5` or an image's tag. A vendor's suffix is no prerelease. */
function versionIn(text: string) {
  const last = text.split('@')[0]?.split(/[:/]/).at(-1) ?? '';
  return parseVersion(/^v?\d+\.\d+(\.\d+)?/.exec(last)?.[0] ?? '');
}

/** Whether a value is one that the operator looks for, to want it or to rule it out. `undefined` if that cannot be told. */
function isFound(operators: Operators, value: unknown): boolean | undefined {
  const { absent, present, version, atMostOneOf } = operators;
  if (value === undefined) return false;
  if (typeof value === 'symbol') return (absent || present) && value === HIDDEN_VALUE ? true : undefined;
  if (absent || present) return true;
  if (atMostOneOf) return atMostOneOf.filter((key) => (valueAt(value, key) ?? '') !== '').length > 1;
  if (typeof value === 'object') return false;
  const [text, pattern] = [String(value), operators.matches ?? operators.notMatches];
  if (pattern) return compilePattern(pattern).matcher(text).find();
  if (!version) return (operators.in ?? operators.notIn)?.some((listed) => String(listed) === text);
  const found = versionIn(text);
  return found && rangeContains(parseRange(version) ?? [], found);
}

const rulesOut = ({ absent, notIn, notMatches, atMostOneOf }: Operators) =>
  Boolean(absent ?? notIn ?? notMatches ?? atMostOneOf);

/** Whether one value passes. An unset one passes only the operators that rule something out. */
export function passes(operators: Operators, value: unknown): boolean | undefined {
  const found = isFound(operators, value);
  return found === undefined ? undefined : found !== rulesOut(operators);
}

/** True if all are, false if one is, and otherwise not known. */
export function allTrue(results: readonly (boolean | undefined)[]): boolean | undefined {
  return results.includes(false) ? false : results.includes(undefined) ? undefined : true;
}

/** A filter looks for one value that it wants, or for the lack of any that it rules out. */
export function passesFilter(operators: Operators, values: readonly unknown[]): boolean | undefined {
  const results = values.map((value) => passes(operators, value));
  if (rulesOut(operators)) return allTrue(results);
  return results.includes(true) || (results.includes(undefined) ? undefined : false);
}

/** What the operator asks, in words that follow a path. */
export function describeOperator(operators: Operators): string {
  const { present, in: allowed, notIn, matches, notMatches, version, atMostOneOf } = operators;
  if (allowed) return `is ${allowed.join(' or ')}`;
  if (notIn) return `is not ${notIn.join(' or ')}`;
  if (matches ?? notMatches) return matches ? `matches ${matches}` : `does not match ${notMatches}`;
  if (version) return `is at a version ${version}`;
  if (atMostOneOf) return `has at most one of ${atMostOneOf.join(', ')}`;
  return present ? 'is set' : 'is not set';
}
