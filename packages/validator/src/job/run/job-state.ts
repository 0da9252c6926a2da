import { conditionOf, type KubeObject, type Pod, type WithConditions } from '@aicr/kube';
import { podCause } from '../../causes/pods.ts';
import type { Reason } from '../../reasons.ts';
import { type CheckVerdict, errored } from '../../verdict.ts';
import { CONTAINER_NAME } from '../render/job.ts';
import type { Exit } from './exit.ts';

export interface KubeEvent extends KubeObject {
  reason?: string;
  message?: string;
}

export type JobState =
  | { is: 'exited'; pod: string; exit: Exit }
  /** The Job controller has stopped it at its deadline. */
  | { is: 'expired' }
  /** It will never give an answer. */
  | { is: 'lost'; verdict: CheckVerdict }
  /** It cannot start. That may clear by itself, so it counts only once it has lasted `graceMs`. */
  | { is: 'stuck'; verdict: CheckVerdict; graceMs: number }
  | { is: 'under-way'; doing: string };

const GRACE_MS = 3000;

// Cluster Autoscaler looks for pending pods every ten seconds.
const SCHEDULING_GRACE_MS = 12_000;

/** How Cluster Autoscaler and Karpenter say that a node is on its way. */
const SCALE_UP_REASONS = ['TriggeredScaleUp', 'Nominated'];

const START_ERRORS = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];

const SETBACK_REASONS = ['FailedMount', 'FailedCreatePodSandBox'];

const containerOf = (pod: Pod | undefined) =>
  pod?.status?.containerStatuses?.find(({ name }) => name === CONTAINER_NAME)?.state;

export const hasStarted = (pod: Pod | undefined) => (pod?.status?.phase ?? 'Pending') !== 'Pending';

const stuck = (reason: Reason, message: string, graceMs = GRACE_MS): JobState => ({
  is: 'stuck',
  verdict: errored(reason, message),
  graceMs,
});

function pendingState(pod: Pod | undefined, events: readonly KubeEvent[]): JobState {
  if (!pod) {
    const refusal = events.findLast(({ reason }) => reason === 'FailedCreate');
    if (refusal) return stuck('admission-refused', `its pod is refused: ${refusal.message}`);
    return { is: 'under-way', doing: 'waiting for its pod to be created' };
  }
  const { reason, message } = podCause(pod);
  if (reason === 'unschedulable') {
    if (events.some((event) => SCALE_UP_REASONS.includes(event.reason ?? ''))) {
      return { is: 'under-way', doing: 'waiting for a new node' };
    }
    return stuck(reason, `its pod ${message}`, SCHEDULING_GRACE_MS);
  }
  const { reason: waitingReason = '', message: detail } = containerOf(pod)?.waiting ?? {};
  if (reason === 'image-pull') return stuck(reason, detail ? `${message}: ${detail}` : message);
  if (START_ERRORS.includes(waitingReason)) return stuck('cannot-start', message);
  // The kubelet tries these again and they often pass, so they explain the wait but do not end it.
  const setback = events.findLast((event) => SETBACK_REASONS.includes(event.reason ?? ''));
  return { is: 'under-way', doing: `waiting for its pod to start${setback ? `: ${setback.message}` : ''}` };
}

/** `events` are those of the pod, or of the Job while it has none. */
export function jobState(
  job: WithConditions | undefined,
  pod: Pod | undefined,
  events: readonly KubeEvent[],
): JobState {
  const lost = (reason: Reason, message: string): JobState => ({ is: 'lost', verdict: errored(reason, message) });
  if (!job) return lost('job-lost', 'its Job was deleted before it finished');

  const failure = ['Failed', 'FailureTarget'].map((type) => conditionOf(job, type)).find((it) => it?.status === 'True');
  // A container that is told to stop may exit with any code, 0 included, and none of them is an answer.
  if (failure?.reason === 'DeadlineExceeded') return { is: 'expired' };
  const disruption = conditionOf(pod, 'DisruptionTarget');
  if (disruption?.status === 'True')
    return lost('job-lost', `its pod was evicted: ${disruption.message ?? disruption.reason}`);
  if (pod?.metadata.deletionTimestamp) return lost('job-lost', 'its pod was deleted before it finished');

  const { exitCode, reason, message = '' } = containerOf(pod)?.terminated ?? {};
  if (pod && exitCode !== undefined)
    return { is: 'exited', pod: pod.metadata.name, exit: { exitCode, reason, log: message } };
  if (failure || conditionOf(job, 'Complete')?.status === 'True') {
    return lost(
      'job-lost',
      `its Job ended with no exit code: ${pod?.status?.message ?? failure?.message ?? 'the pod is gone'}`,
    );
  }
  return hasStarted(pod) ? { is: 'under-way', doing: 'running' } : pendingState(pod, events);
}
