import type { Reader, Resource } from '@aicr/cluster';
import { type Condition, conditionOf, type KubeObject, testField } from '@aicr/kube';
import { compareText } from '@aicr/schema';
import type { Finding } from '../report.ts';
import { type CheckVerdict, failed, finding, NOT_FOUND, passed, skipped, TERMINATING, unreadable } from '../verdict.ts';
import type { Check } from './check.ts';
import { gpuNodesReady } from './gpu-nodes.ts';

const CLUSTER_POLICY: Resource = {
  group: 'nvidia.com',
  version: 'v1',
  kind: 'ClusterPolicy',
  plural: 'clusterpolicies',
  namespaced: false,
};
/** It takes the place of a ClusterPolicy where DRA offers the GPUs. */
const GPU_CLUSTER: Resource = { ...CLUSTER_POLICY, version: 'v1alpha1', kind: 'GPUCluster', plural: 'gpuclusters' };

const FIELDS = ['status.state', 'status.conditions'];

interface Policy extends KubeObject {
  status?: { state?: string; conditions?: Condition[] };
}

function judgePolicy(policy: Policy): CheckVerdict {
  if (policy.metadata.deletionTimestamp) return TERMINATING;
  if (!policy.status?.state) return failed('no-status', 'has no state yet: the GPU Operator has not reconciled it');
  const { met, found: state } = testField(policy, { field: 'status.state', in: ['ready'] });
  if (!met) {
    const error = conditionOf(policy, 'Error');
    const { reason, message } = error?.status === 'True' ? error : { reason: '', message: '' };
    const verdict = failed('not-ready', `is ${state}${message ? `: ${message}` : ''}`);
    return reason === 'OperandNotReady' ? { ...verdict, nodes: [] } : verdict;
  }
  // The operator also says "ready" when it found nothing to do.
  const reason = conditionOf(policy, 'Ready')?.reason;
  if (reason === 'NoGPUNodes')
    return failed('no-gpu-nodes', 'says ready only because it found no GPU node (NoGPUNodes)');
  if (reason === 'NFDLabelsMissing') {
    return failed('nfd-labels-missing', 'says ready only because no node has feature labels (NFDLabelsMissing)');
  }
  return passed('ready', 'is ready');
}

/** The operator follows one policy, by default the oldest, and marks the others as ignored. */
function activePolicy(policies: readonly Policy[]): Policy | undefined {
  const age = ({ metadata }: Policy) => `${metadata.creationTimestamp} ${metadata.name}`;
  const oldestFirst = policies.toSorted((a, b) => compareText(age(a), age(b)));
  return oldestFirst.find(({ status }) => status?.state !== 'ignored') ?? oldestFirst[0];
}

async function checkPolicy(reader: Reader): Promise<Finding> {
  const about = (verdict: CheckVerdict, name = 'cluster-policy', { kind } = CLUSTER_POLICY) =>
    finding('clusterPolicyReady', { kind, name }, verdict);
  // Unlike a GET, a list tells a missing object from a kind that is not served.
  const policies = await reader.list<Policy>(CLUSTER_POLICY).catch(unreadable);
  const active = Array.isArray(policies) ? activePolicy(policies) : undefined;
  if (active) return about(judgePolicy(active), active.metadata.name);

  const clusters = await reader.list<Policy>(GPU_CLUSTER).catch(unreadable);
  const [cluster] = Array.isArray(clusters) ? clusters : [];
  if (cluster) return about(judgePolicy(cluster), cluster.metadata.name, GPU_CLUSTER);
  if (!policies) return about(skipped('not-served', 'the cluster does not serve clusterpolicies.nvidia.com'));
  if (!Array.isArray(policies)) return about(policies);
  return about(clusters && !Array.isArray(clusters) ? clusters : NOT_FOUND);
}

export const clusterPolicyReady: Check = {
  reads: (ref, recipe, settings) => [
    { resource: CLUSTER_POLICY, fields: FIELDS },
    { resource: GPU_CLUSTER, fields: FIELDS, onDemand: true },
    ...gpuNodesReady.reads(ref, recipe, settings),
  ],
  async run(context, ref) {
    const policy = await checkPolicy(context.reader);
    return policy.status === 'skipped' ? [policy] : [policy, ...(await gpuNodesReady.run(context, ref))];
  },
};

/**
 * The operator repeats the failures of its DaemonSets in the policy's state. So if some nodes account for each of those
 * failures, the same nodes account for the policy. A policy that waits for its operands has an empty `nodes`.
 */
export function withOperandNodes(findings: readonly Finding[]): Finding[] {
  const failures = findings.filter(
    ({ status, object }) => status !== 'passed' && status !== 'skipped' && object?.kind === 'DaemonSet',
  );
  const nodes = failures.every((each) => each.nodes) ? [...new Set(failures.flatMap((each) => each.nodes ?? []))] : [];
  return findings.map((each) => {
    if (each.check !== 'clusterPolicyReady' || !each.nodes) return each;
    const { nodes: _, ...rest } = each;
    return nodes.length > 0 ? { ...rest, nodes } : rest;
  });
}
