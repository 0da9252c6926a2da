import { LAST_APPLIED } from '@aicr/kube';
import type { FieldError } from '../load/errors.ts';
import { isMap, type Values } from '../yaml/values.ts';

const SIG_API_VERSION = 'readiness.node.x-k8s.io/v1alpha1';

/**
 * A `NodeReadinessRule` of the Kubernetes SIG's controller, as a rule of ours. Its spec is a subset of ours, with the
 * same meaning. Any other value is returned as it is.
 */
export function fromSigRule(value: unknown): unknown {
  if (!isMap(value) || value.kind !== 'NodeReadinessRule' || value.apiVersion !== SIG_API_VERSION) return value;
  return { ...value, apiVersion: 'nodereadiness.io/v1alpha1', kind: 'NodeReadinessGateRule' };
}

/** For a rule of the SIG that `fromSigRule` left as it was, since another version may mean something else. */
export function sigVersionErrors(value: unknown): FieldError[] | undefined {
  if (!isMap(value) || value.kind !== 'NodeReadinessRule') return undefined;
  return [
    {
      path: ['apiVersion'],
      message: `found ${JSON.stringify(value.apiVersion) ?? 'nothing'}, expected ${SIG_API_VERSION}`,
    },
  ];
}

/** A rule without the metadata that ties it to one stored object, such as its uid and another controller's finalizer. */
export function portableRule<T extends { metadata: { name: string } }>(rule: T): T {
  const { name, labels, annotations } = rule.metadata as Values;
  const kept = Object.entries(isMap(annotations) ? annotations : {}).filter(([key]) => key !== LAST_APPLIED);
  const metadata = {
    name,
    ...(isMap(labels) && { labels }),
    ...(kept.length > 0 && { annotations: Object.fromEntries(kept) }),
  };
  return { ...rule, metadata };
}
