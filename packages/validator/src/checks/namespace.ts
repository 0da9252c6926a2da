import { RESOURCES } from '@aicr/cluster';
import type { Namespace } from '@aicr/kube';
import type { ComponentRef } from '@aicr/schema';
import { type CheckVerdict, failed, judged, NOT_FOUND, passed, TERMINATING } from '../verdict.ts';
import type { Check } from './check.ts';

export function namespacesOf({ namespace, readiness }: ComponentRef): string[] {
  return [...new Set([namespace, readiness?.namespace].filter((name) => name !== undefined))];
}

/** Where a component's workloads run. */
export const homeOf = (ref: ComponentRef) => ref.readiness?.namespace ?? ref.namespace;

function judgeNamespace(namespace: Namespace | undefined): CheckVerdict {
  if (!namespace) return NOT_FOUND;
  if (namespace.metadata.deletionTimestamp) return TERMINATING;
  const phase = namespace.status?.phase;
  return phase === 'Active'
    ? passed('active', 'is Active')
    : failed('not-active', `is ${phase ?? 'without a phase'}, not Active`);
}

export const namespaceCheck: Check = {
  reads: (ref) =>
    namespacesOf(ref).map((name) => ({ resource: RESOURCES.Namespace, names: [name], fields: ['status.phase'] })),
  run({ reader }, ref) {
    const judge = async (name: string) => judgeNamespace(await reader.get(RESOURCES.Namespace, name));
    return Promise.all(
      namespacesOf(ref).map((name) => judged('namespace', { kind: 'Namespace', name }, () => judge(name))),
    );
  },
};
