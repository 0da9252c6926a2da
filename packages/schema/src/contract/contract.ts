import { type FieldPath, selectorPairs, valueAt } from '@aicr/kube';
import { duplicateErrors } from '../load/document.ts';
import type { FieldError } from '../load/errors.ts';
import { fromLeaves, type Values } from '../yaml/values.ts';
import type { Contract, Readiness, ResourceCheck } from './definition.ts';

export function hasContract({ readiness, customChecks, crds }: Contract): boolean {
  return Boolean(readiness || customChecks?.length || crds?.length);
}

export function mayBeIdle({ allowIdle = [] }: Readiness, daemonSet: string): boolean {
  return allowIdle.some((entry) =>
    entry.endsWith('*') ? daemonSet.startsWith(entry.slice(0, -1)) : entry === daemonSet,
  );
}

/** Whether a workload or resource may be absent: it is optional, or the component's Helm values turn it off. */
export function mayBeAbsent(
  { optional, condition }: Pick<ResourceCheck, 'optional' | 'condition'>,
  values: unknown,
): boolean {
  const switches = conditionPaths(condition).map((path) => valueAt(values, ...path));
  return optional === true || switches.find((value) => typeof value === 'boolean') === false;
}

/** Those of a component's Helm values that the conditions of its contract read. They are all booleans. */
export function conditionValues({ readiness }: Contract, values: Values): Values {
  const entries = [...(readiness?.workloads ?? []), ...(readiness?.resources ?? [])];
  const paths = entries.flatMap(({ condition }) => conditionPaths(condition));
  const leaves = paths.map((path) => ({ path, value: valueAt(values, ...path) }));
  return fromLeaves(leaves.filter(({ value }) => typeof value === 'boolean'));
}

const conditionPaths = (condition?: string) => condition?.split(',').map((path) => path.trim().split('.')) ?? [];

/** The resource's name in RBAC rules, which are rendered with no cluster to ask. */
export function pluralOf({ kind, plural }: ResourceCheck): string {
  const name = kind.toLowerCase();
  if (plural) return plural;
  if (/[^aeiou]y$/.test(name)) return `${name.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(name) ? `${name}es` : `${name}s`;
}

function resourceErrors(resource: ResourceCheck, path: FieldPath): FieldError[] {
  const { group, kind, name, selector, field, in: allowed } = resource;
  const problems = [
    !field !== !allowed && 'needs both field and in, or neither',
    name && selector && 'has both name and selector; give one of them',
    !group && kind === 'Secret' && 'names a Secret, and validation never reads Secrets',
  ];
  return problems.flatMap((message) => (message ? { path, message } : []));
}

/** What makes a list of components ambiguous wherever it stands: a name, a workload or a label given twice. */
export function componentListErrors(
  components: readonly (Contract & { name: string })[] | undefined,
  path: FieldPath,
): FieldError[] {
  const inContracts = (components ?? []).flatMap(({ readiness }, index) => {
    if (!readiness) return [];
    const at = [...path, index, 'readiness'];
    return [
      ...duplicateErrors(readiness.workloads, [...at, 'workloads'], ({ kind, name }) => `${kind}/${name}`),
      ...(readiness.resources ?? []).flatMap((resource, item) => resourceErrors(resource, [...at, 'resources', item])),
      ...duplicateErrors(selectorPairs(readiness), [...at, 'selector'], ([key]) => key),
    ];
  });
  return [...duplicateErrors(components, path, ({ name }) => name), ...inContracts];
}
