import { RESOURCES, type Read, type Reader } from '@aicr/cluster';
import type { Workload } from '@aicr/kube';
import { compareText, type WorkloadKind } from '@aicr/schema';
import { hasTrait } from '../../reasons.ts';
import type { CheckName, Finding } from '../../report.ts';
import { type CheckVerdict, finding, NOT_FOUND, skipped, unreadable } from '../../verdict.ts';
import type { CheckContext } from '../check.ts';
import { examineDaemonSet } from './daemon-set.ts';
import { judgeWorkload, wantedPods } from './replicas.ts';
import { judgeRollout } from './rollout.ts';

const FIELDS = [
  ...['replicas', 'paused', 'selector', 'updateStrategy'].map((field) => `spec.${field}`),
  ...[
    'nodeSelector',
    'affinity.nodeAffinity',
    'tolerations',
    'hostNetwork',
    'containers[].name',
    'containers[].image',
  ].map((field) => `spec.template.spec.${field}`),
  'status',
];

export function workloadRead(kind: WorkloadKind, namespace: string, names?: readonly string[]): Read {
  return { resource: RESOURCES[kind], namespace, names, fields: FIELDS };
}

/** A finding keeps the workload that it is about under this key, so that explaining it takes no second read. JSON omits it. */
export const WORKLOAD = Symbol('workload');
export type WorkloadFinding = Finding & { [WORKLOAD]?: Workload };

interface WorkloadRef {
  kind: WorkloadKind;
  namespace: string;
  name: string;
}

export async function listWorkloads(
  reader: Reader,
  kind: WorkloadKind,
  namespace: string,
  labelSelector?: string,
): Promise<Workload[]> {
  const found =
    (await reader.list<Workload>(RESOURCES[kind], { namespace, ...(labelSelector && { labelSelector }) })) ?? [];
  return found.toSorted((a, b) => compareText(a.metadata.name, b.metadata.name));
}

/** What a contract asks of one workload beyond the usual rules. */
export interface WorkloadTerms {
  mayBeIdle?: boolean;
  minReplicas?: number;
}

export async function workloadFindings(
  context: CheckContext,
  ref: WorkloadRef,
  workload: Workload | undefined,
  { mayBeIdle, minReplicas }: WorkloadTerms = {},
): Promise<Finding[]> {
  if (!workload) return [finding('workload', ref, NOT_FOUND)];
  const complete = async (check: CheckName, first: CheckVerdict): Promise<WorkloadFinding> => {
    const verdict = ref.kind === 'DaemonSet' ? await examineDaemonSet(context, workload, first) : first;
    return { ...finding(check, ref, verdict), ...(hasTrait(verdict.reason, 'causes') && { [WORKLOAD]: workload }) };
  };
  const idle = mayBeIdle && ref.kind === 'DaemonSet' && wantedPods(ref.kind, workload) === 0;
  const counts = await complete(
    'workload',
    idle ? skipped('idle', 'wants no pods, which its contract allows') : judgeWorkload(ref.kind, workload, minReplicas),
  );
  const progress = context.settings.skipRollout ? undefined : judgeRollout(ref.kind, workload);
  if (!progress || (counts.reason === 'idle' && progress.status === 'passed')) return [counts];
  return [counts, await complete('rollout', progress)];
}

export function checkNamedWorkload(context: CheckContext, ref: WorkloadRef, terms?: WorkloadTerms): Promise<Finding[]> {
  return context.reader.get<Workload>(RESOURCES[ref.kind], ref.name, ref.namespace).then(
    (workload) => workloadFindings(context, ref, workload, terms),
    (error) => [finding('workload', ref, unreadable(error))],
  );
}
