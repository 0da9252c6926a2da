import { formatLabelSelector, type KubeObject, RESOURCES, type Reader } from '@aicr/cluster';
import type { WorkloadKind } from '@aicr/schema';
import type { Access } from '../checks/check.ts';
import { isWorkloadKind } from '../checks/workloads.ts';
import { conditionOf, type Node, type Workload } from '../objects.ts';
import type { Cause, Finding, Report } from '../report.ts';
import { wantedPods } from '../rules/workload.ts';
import { unreadable } from '../verdict.ts';
import { isActive, isReady, type Pod, podCauses } from './pods.ts';

const EXPLAINED_REASONS = ['pods-unready', 'rollout-unfinished'];
const MAX_NODES_READ = 20;

export function causeAccess(namespace: string): Access[] {
  return [
    { resource: RESOURCES.Pod, verbs: ['list'], namespace },
    { resource: RESOURCES.Event, verbs: ['list'], namespace },
    { resource: RESOURCES.Node, verbs: ['get'] },
  ];
}

function ignoreUnreadable(error: unknown): undefined {
  unreadable(error);
  return undefined;
}

/** A pod that admission refused does not exist. A Deployment says so in a condition, the other kinds only in events. */
async function refusal(
  reader: Reader,
  kind: WorkloadKind,
  workload: Workload,
  podCount: number,
): Promise<string | undefined> {
  const failure = conditionOf(workload, 'ReplicaFailure');
  if (failure?.status === 'True') return failure.message;
  if (kind === 'Deployment' || podCount >= wantedPods(kind, workload)) return undefined;
  const { name, namespace } = workload.metadata;
  const fieldSelector = `involvedObject.kind=${kind},involvedObject.name=${name},reason=FailedCreate`;
  const events = await reader
    .list<KubeObject & { message?: string }>(RESOURCES.Event, { namespace, fieldSelector })
    .catch(ignoreUnreadable);
  return events?.at(-1)?.message;
}

async function causesOf(
  reader: Reader,
  kind: WorkloadKind,
  name: string,
  namespace: string | undefined,
): Promise<Cause[]> {
  const workload = await reader.get<Workload>(RESOURCES[kind], name, namespace);
  if (!workload) return [];
  const labelSelector = formatLabelSelector(workload.spec?.selector ?? {});
  const listed = labelSelector
    ? await reader.list<Pod>(RESOURCES.Pod, { namespace, labelSelector }).catch(unreadable)
    : [];
  const pods = Array.isArray(listed) ? listed.filter(isActive) : [];
  const unready = pods.filter((pod) => !isReady(pod));
  const nodeNames = [...new Set(unready.flatMap(({ spec }) => spec?.nodeName ?? []))].slice(0, MAX_NODES_READ);
  const [refused, nodes] = await Promise.all([
    refusal(reader, kind, workload, pods.length),
    Promise.all(
      nodeNames.map(
        async (node) => [node, await reader.get<Node>(RESOURCES.Node, node).catch(ignoreUnreadable)] as const,
      ),
    ),
  ]);
  const causes = podCauses(unready, new Map(nodes));
  if (refused) causes.unshift({ reason: 'admission-refused', message: `its pods are refused: ${refused}` });
  if (listed && !Array.isArray(listed) && !refused)
    causes.push({ reason: 'unknown', message: `cause unknown: ${listed.message}` });
  return causes;
}

/** The report with a cause on each workload that lacks pods. A healthy report costs no read. */
export async function withCauses(report: Report, reader: Reader): Promise<Report> {
  async function explain(finding: Finding): Promise<Finding> {
    const { object, reason } = finding;
    if (!object || !isWorkloadKind(object.kind) || !EXPLAINED_REASONS.includes(reason)) return finding;
    const causes = await causesOf(reader, object.kind, object.name, object.namespace).catch(ignoreUnreadable);
    return causes?.length ? { ...finding, causes } : finding;
  }
  const components = report.components.map(async (component) => ({
    ...component,
    findings: await Promise.all(component.findings.map(explain)),
  }));
  return { ...report, components: await Promise.all(components) };
}
