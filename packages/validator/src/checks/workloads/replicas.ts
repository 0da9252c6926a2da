import { formatLabelSelector, type Workload } from '@aicr/kube';
import type { WorkloadKind } from '@aicr/schema';
import { type CheckVerdict, failed, passed } from '../../verdict.ts';

export function wantedPods(kind: WorkloadKind, { spec, status }: Workload): number {
  return kind === 'DaemonSet' ? (status?.desiredNumberScheduled ?? 0) : (spec?.replicas ?? 1);
}

function nodeRequirements({ spec }: Workload): string {
  const { nodeSelector, affinity } = spec?.template?.spec ?? {};
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const describe = ({ matchExpressions = [] }: (typeof terms)[number]) =>
    matchExpressions
      .map(({ key, operator, values }) => [key, operator, values?.join('|')].filter(Boolean).join(' '))
      .join(', ');
  const parts = [formatLabelSelector({ matchLabels: nodeSelector }), terms.map(describe).join(' or ')].filter(Boolean);
  return parts.length > 0 ? `; it needs a node with ${parts.join(' and ')}` : '';
}

/** Whether a workload has all the pods that it asks for. */
export function judgeWorkload(kind: WorkloadKind, workload: Workload, minReplicas = 0): CheckVerdict {
  const wanted = wantedPods(kind, workload);
  const { availableReplicas = 0, readyReplicas = 0, numberReady = 0 } = workload.status ?? {};
  if (kind === 'DaemonSet' && wanted === 0) {
    return failed('no-matching-nodes', `wants no pods, because no node is eligible${nodeRequirements(workload)}`);
  }
  if (wanted < minReplicas)
    return failed('too-few-replicas', `is scaled to ${wanted}, but needs at least ${minReplicas}`);
  const ready = { Deployment: availableReplicas, StatefulSet: readyReplicas, DaemonSet: numberReady }[kind];
  const message = `${ready}/${wanted} pods ${kind === 'Deployment' ? 'available' : 'ready'}`;
  const complete = kind === 'DaemonSet' ? ready === wanted : ready >= wanted;
  return complete ? passed('ready', message) : failed('pods-unready', message);
}
