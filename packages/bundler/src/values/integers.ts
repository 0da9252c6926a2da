import { type FieldPath, valueAt } from '@aicr/kube';
import { formatPath, InputError, isMap, optionName, updateAt, type Values } from '@aicr/schema';
import { outerPath } from './path.ts';

// Helm reads each number in a values file as a float, and a template prints a float from a million up as 1e+06.
// Only Helm's --set gives an integer, so each deployer passes these numbers that way too.

export interface LargeInteger {
  path: FieldPath;
  /** The path as Helm's --set takes it. */
  name: string;
  value: number;
}

function integersIn(value: unknown, path: FieldPath): [FieldPath, number][] {
  if (Array.isArray(value)) return value.flatMap((item, index) => integersIn(item, [...path, index]));
  if (isMap(value)) return Object.entries(value).flatMap(([key, item]) => integersIn(item, [...path, key]));
  return typeof value === 'number' && Number.isSafeInteger(value) && Math.abs(value) >= 1e6 ? [[path, value]] : [];
}

function helmName(path: FieldPath): string {
  // These are the only characters that Helm, helmfile and Flux all take in a key.
  if (path.some((step) => !/^[\w./-]+$/.test(String(step)))) {
    throw new InputError(
      `Helm would print the number at ${formatPath(path)} with an exponent; set it with ${optionName('setString')}`,
    );
  }
  return formatPath(path.map((step) => (typeof step === 'string' ? step.replaceAll('.', '\\.') : step)));
}

/** The large whole numbers at or below these paths. */
export function largeIntegers(values: Values, paths: readonly FieldPath[]): LargeInteger[] {
  const found = paths.flatMap((path) => integersIn(valueAt(values, ...path), path));
  const byName = new Map(found.map(([path, value]) => [helmName(path), { path, value }]));
  return [...byName].map(([name, integer]) => ({ name, ...integer }));
}

/** The lists that these numbers are in. Helm's --set changes an item only in a list that it was given too. */
export function listsAround(integers: readonly LargeInteger[], values: Values): Values {
  return integers
    .filter(({ path }) => outerPath(path).length < path.length)
    .map(({ path }) => outerPath(path))
    .reduce((lists, path) => updateAt(lists, path, () => valueAt(values, ...path)), {});
}
