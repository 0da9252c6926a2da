import { driverUpgradePolicy, hasOperandLabels, isOptedOut, notReadyFault, OPERAND_PREFIX } from '@aicr/gpu-nodes';
import {
  daemonTolerations,
  formatLabelSelector,
  formatTaint,
  isPodActive,
  isPodReady,
  matchesNode,
  type Node,
  type Pod,
  repels,
  type Workload,
} from '@aicr/kube';
import { plural } from '@aicr/schema';
import { listNodes, type NodeSource, nodesNamed, orNothing } from '../../nodes/read.ts';
import { skipAdvice } from '../../settings.ts';
import { type CheckVerdict, failed, skipped, unreadable } from '../../verdict.ts';
import type { CheckContext } from '../check.ts';
import { daemonPodsByNode } from './pods.ts';
import { wantedPods } from './replicas.ts';
import { oldPods } from './rollout.ts';

/** The GPU Operator runs these only on nodes that host virtual machines. */
const SANDBOX_OPERAND = /^(vfio|vgpu|sandbox|kata|cc)-/;

const templateOf = ({ spec }: Workload) => spec?.template?.spec ?? {};

/** Which of the GPU Operator's operands a DaemonSet is, if any. */
function operandOf(daemonSet: Workload): string | undefined {
  const key = Object.keys(templateOf(daemonSet).nodeSelector ?? {}).find((each) => each.startsWith(OPERAND_PREFIX));
  return key?.slice(OPERAND_PREFIX.length);
}

function repellingTaints(daemonSet: Workload, node: Node) {
  const tolerations = daemonTolerations(templateOf(daemonSet));
  return (node.spec?.taints ?? []).filter((taint) => repels(taint, tolerations));
}

/** Why no node needs an operand, if the operator's own labels say that none does. */
function whyUnneeded(operand: string, gpuNodes: readonly Node[]): string | undefined {
  const managed = gpuNodes.filter((node) => hasOperandLabels(node) && !isOptedOut(node));
  const label = ({ metadata }: Node, name: string) => metadata.labels?.[OPERAND_PREFIX + name];
  if (managed.some((node) => /true|paused/.test(label(node, operand) ?? ''))) return undefined;
  if (SANDBOX_OPERAND.test(operand)) return 'no node hosts virtual machines that need it';
  if (managed.length === 0) return undefined;
  const hostsVms = (node: Node) => label(node, 'sandbox-validator') !== undefined;
  if (managed.every(hostsVms)) return 'every GPU node hosts virtual machines';
  const hasOwnDriver = (node: Node) => hostsVms(node) || label(node, 'driver') !== undefined;
  return operand === 'driver' && managed.every(hasOwnDriver) ? 'every GPU node has its own driver' : undefined;
}

async function explainIdle(
  { nodes: source, settings }: CheckContext,
  daemonSet: Workload,
  verdict: CheckVerdict,
): Promise<CheckVerdict> {
  const operand = operandOf(daemonSet);
  const gpuNodes = operand ? await source.gpuNodes().catch((error) => unreadable(error, skipAdvice('skipNodes'))) : [];
  // Only the nodes show whether they have a driver of their own.
  if (!Array.isArray(gpuNodes) && operand === 'driver') {
    return settings.skipNodes
      ? skipped('turned-off', 'wants no pods, and the nodes were not checked for a driver')
      : gpuNodes;
  }
  const unneeded = operand && whyUnneeded(operand, Array.isArray(gpuNodes) ? gpuNodes : []);
  if (unneeded) return skipped('idle', `wants no pods, because ${unneeded}`);
  const template = templateOf(daemonSet);
  const listed = await orNothing(
    listNodes(source.reader, { labelSelector: formatLabelSelector({ matchLabels: template.nodeSelector }) }),
  );
  const taints = listed.filter((node) => matchesNode(template, node)).map((node) => repellingTaints(daemonSet, node));
  if (taints.length === 0 || taints.some((each) => each.length === 0)) return verdict;
  const named = [...new Set(taints.flat().map(formatTaint))].join(', ');
  return failed(
    'no-matching-nodes',
    `wants no pods, because it does not tolerate the taint ${named} on the ${plural(taints.length, 'node')} that it selects`,
  );
}

/** The driver's update strategy is OnDelete, but the operator deletes its pods itself unless a node opts out. */
async function judgeOldDriverPods(
  source: NodeSource,
  daemonSet: Workload,
  verdict: CheckVerdict,
): Promise<CheckVerdict> {
  const policies = (await source.gpuNodes()).map(driverUpgradePolicy);
  const due = oldPods('DaemonSet', daemonSet).count - policies.filter((policy) => policy === 'skipped').length;
  if (due <= 0 || !policies.includes('automatic')) return verdict;
  return failed(
    'rollout-unfinished',
    `the GPU Operator has yet to replace ${plural(due, 'pod')} with the current driver`,
  );
}

const generationOf = ({ metadata }: Pod) => Number(metadata.labels?.['pod-template-generation'] ?? 0);

/** Adds the nodes whose pods are unready or old, but only if they account for every pod that the counters miss. */
async function withNodes(source: NodeSource, daemonSet: Workload, verdict: CheckVerdict): Promise<CheckVerdict> {
  const byNode = await orNothing(daemonPodsByNode(source.reader, daemonSet).then((pods) => [...pods]));
  const newest = byNode.reduce((max, [, pods]) => Math.max(max, ...pods.map(generationOf)), 0);
  const isRollout = verdict.reason === 'rollout-unfinished';
  const isGood = (pod: Pod) => (isRollout ? generationOf(pod) === newest : isPodActive(pod) && isPodReady(pod));
  const suspects = byNode.filter(([, pods]) => !pods.some(isGood)).map(([name]) => name);
  const known = await nodesNamed(source, suspects);
  // The counters leave out a pod whose node has since gained a taint, as a dead node does.
  const counted = suspects
    .flatMap((name) => known.get(name) ?? [])
    .filter((node) => repellingTaints(daemonSet, node).length === 0);
  const ready = daemonSet.status?.numberReady ?? 0;
  const missing = isRollout ? oldPods('DaemonSet', daemonSet).count : wantedPods('DaemonSet', daemonSet) - ready;
  // A DaemonSet that works on no live node is broken itself.
  const isBroken = !isRollout && ready === 0 && !counted.every(notReadyFault);
  if (missing <= 0 || counted.length < missing || isBroken) return verdict;
  return { ...verdict, nodes: counted.map(({ metadata }) => metadata.name).sort() };
}

/** Completes the verdict on a DaemonSet's counters with what only its nodes and pods show. A healthy one costs no read. */
export async function examineDaemonSet(
  context: CheckContext,
  daemonSet: Workload,
  verdict: CheckVerdict,
): Promise<CheckVerdict> {
  const { nodes: source } = context;
  if (verdict.reason === 'no-matching-nodes') return explainIdle(context, daemonSet, verdict);
  const isOldDriver = verdict.reason === 'old-pods-allowed' && operandOf(daemonSet) === 'driver';
  const judged = isOldDriver
    ? await judgeOldDriverPods(source, daemonSet, verdict).catch((error) =>
        unreadable(error, skipAdvice('skipRollout')),
      )
    : verdict;
  return judged.reason === 'pods-unready' || judged.reason === 'rollout-unfinished'
    ? withNodes(source, daemonSet, judged)
    : judged;
}
