import { type KubeObject, valueAt } from '@aicr/kube';
import { type FieldError, isMap, isWorkloadKind } from '@aicr/schema';
import type { Resource } from '../reader.ts';
import { findBuiltin } from '../resources.ts';

const COUNT = /^replicas$|Replicas$|NumberScheduled$|^numberReady$/;

/** An unquoted `true` would match no selector. */
function nodeErrors(node: KubeObject): FieldError[] {
  const errors = Object.entries(node.metadata.labels ?? {})
    .filter(([, value]) => typeof value !== 'string')
    .map(([key]) => ({ path: ['metadata', 'labels', key], message: 'expected text; put the value in quotes' }));
  const taints = valueAt(node, 'spec', 'taints') ?? [];
  if (Array.isArray(taints) && taints.every(isMap)) return errors;
  return [...errors, { path: ['spec', 'taints'], message: 'expected a list of taints' }];
}

/** As text, "9" would be more than "10". */
function countErrors(workload: KubeObject): FieldError[] {
  return ['spec', 'status'].flatMap((part) =>
    Object.entries(valueAt(workload, part) ?? {})
      .filter(([name, value]) => COUNT.test(name) && value !== null && !(Number.isInteger(value) && value >= 0))
      .map(([name]) => ({ path: [part, name], message: 'expected a whole number, with no quotes' })),
  );
}

/** What the API server would refuse in an object at `path` of a file, and what would otherwise give a wrong verdict. */
export function objectErrors(
  { group, kind }: Pick<Resource, 'group' | 'kind'>,
  object: KubeObject,
  path: FieldError['path'],
): FieldError[] {
  if (!findBuiltin({ group, kind })) return [];
  const errors = kind === 'Node' ? nodeErrors(object) : isWorkloadKind(kind) ? countErrors(object) : [];
  return errors.map((error) => ({ ...error, path: [...path, ...error.path] }));
}
