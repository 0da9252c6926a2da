import type { KubeObject } from '@aicr/cluster';
import { type Condition, conditionOf } from '../objects.ts';
import { failed, NOT_FOUND, passed, TERMINATING, type Verdict } from '../verdict.ts';

export interface ClusterPolicy extends KubeObject {
  status?: { state?: string; conditions?: Condition[] };
}

export function judgeClusterPolicy(policy: ClusterPolicy | undefined): Verdict {
  if (!policy) return NOT_FOUND;
  if (policy.metadata.deletionTimestamp) return TERMINATING;
  const state = policy.status?.state;
  if (!state) return failed('no-status', 'has no state yet: the GPU Operator has not reconciled it');
  if (state !== 'ready') {
    const error = conditionOf(policy, 'Error');
    return failed('not-ready', `is ${state}${error?.status === 'True' && error.message ? `: ${error.message}` : ''}`);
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
