import { type FieldPath, parseField, valuesAt } from '@aicr/kube';
import { InputError } from '../load/errors.ts';
import { parseYaml } from '../yaml/parse.ts';
import type { Values } from '../yaml/values.ts';
import type { ValueTest, When } from './definition.ts';
import { allTrue, describeOperator, HIDDEN_VALUE, passes } from './operators.ts';

const UNREADABLE = Symbol('unreadable value');

/** What a `when` is tested against. A field that is unset is not known. */
export interface Circumstances {
  service?: string;
  /** The target's Helm values. */
  values?: Values;
}

/** Charts take whole configuration files as text, so a path goes on into the YAML of a value. */
function contentOf(scalar: unknown): unknown {
  if (typeof scalar !== 'string') return scalar === HIDDEN_VALUE ? UNREADABLE : scalar;
  try {
    return parseYaml({ name: 'value', text: scalar });
  } catch (error) {
    if (error instanceof InputError) return UNREADABLE;
    throw error;
  }
}

/** The Helm values at a path, with a symbol for each that is not known. A `null` is unset, as it is for Helm. */
export const selectValues = (values: Values, path: string): unknown[] => valuesAt(values, parseField(path), contentOf);

/** Whether every value at its paths passes. `undefined` if the values, or one that decides it, are not known. */
export function testValue(test: ValueTest, values?: Values): boolean | undefined {
  const selected = values && [test.value].flat().flatMap((path) => selectValues(values, path));
  return selected && allTrue(selected.map((value) => passes(test, value)));
}

export function describeValueTest(test: ValueTest): string {
  return `${[test.value].flat().join(' and ')} ${describeOperator(test)}`;
}

/** `false` if a condition is not met. Otherwise the conditions that could not be tested, in words. */
export function openConditions(when: When | undefined, { service, values }: Circumstances): string[] | false {
  const { services, values: tests = [] } = when ?? {};
  const results = tests.map((test) => ({ met: testValue(test, values), text: describeValueTest(test) }));
  if (services) {
    const met = service && service !== 'any' ? services.includes(service) : undefined;
    results.unshift({ met, text: `the service is ${services.join(' or ')}` });
  }
  return results.every(({ met }) => met !== false) && results.filter(({ met }) => !met).map(({ text }) => text);
}

/** Charts name their objects after these values, so they are guarded in every chart and subchart. */
export const NAME_VALUES = ['fullnameOverride', 'nameOverride', 'namespaceOverride'];

export const startsWithPath = (path: FieldPath, start: FieldPath): boolean =>
  start.every((key, index) => key === path[index]);
