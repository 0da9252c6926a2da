import type { Workload } from '@aicr/kube';
import { plural, type WorkloadKind } from '@aicr/schema';
import { type CheckVerdict, errored, failed, passed, TERMINATING } from '../../verdict.ts';
import { wantedPods } from './replicas.ts';

interface OldPods {
  count: number;
  /** Why no rollout will replace them, if none will. */
  excuse?: string | false;
}

export function oldPods(kind: WorkloadKind, workload: Workload): OldPods {
  const [spec, status] = [workload.spec ?? {}, workload.status ?? {}];
  const { replicas = 0, updatedReplicas = 0, unavailableReplicas = 0, updatedNumberScheduled = 0 } = status;
  const wanted = wantedPods(kind, workload);
  if (kind === 'Deployment') {
    // A Deployment that was paused while stuck still has its surge pod, or an unavailable one.
    const cleanlyPaused = spec.paused === true && unavailableReplicas === 0 && replicas <= wanted;
    return { count: replicas - updatedReplicas, excuse: cleanlyPaused && 'the Deployment is paused' };
  }
  // A pod that does not exist yet is not an old one.
  const { currentNumberScheduled = 0, numberReady = 0, readyReplicas = 0 } = status;
  const existing =
    kind === 'DaemonSet' ? Math.max(currentNumberScheduled, numberReady) : Math.max(replicas, readyReplicas);
  // A StatefulSet's revisions mislead after an undo, and its pods beyond those wanted in a scale-down.
  const count = Math.min(wanted, existing) - (kind === 'DaemonSet' ? updatedNumberScheduled : updatedReplicas);
  if (spec.updateStrategy?.type === 'OnDelete') return { count, excuse: 'its update strategy is OnDelete' };
  const partition = spec.updateStrategy?.rollingUpdate?.partition ?? 0;
  return { count, excuse: count <= partition && `its partition is ${partition}` };
}

/** Whether a workload's counts describe its current spec. There is no verdict on a status that no controller has written. */
export function judgeRollout(kind: WorkloadKind, workload: Workload): CheckVerdict | undefined {
  const { deletionTimestamp, generation = 0 } = workload.metadata;
  const observed = workload.status?.observedGeneration ?? undefined;
  if (deletionTimestamp) return TERMINATING;
  if (observed === undefined) return undefined;
  if (!/^\d+$/.test(String(observed))) {
    return errored('unreadable-status', `status.observedGeneration is ${JSON.stringify(observed)}, not a number`);
  }
  if (Number(observed) < generation) {
    return failed('generation-not-observed', `its controller has seen generation ${observed}, not yet ${generation}`);
  }
  const { count, excuse } = oldPods(kind, workload);
  if (count <= 0) return passed('rolled-out', 'no pod is on an old revision');
  const message = `${plural(count, 'pod is', 'pods are')} not on the current revision`;
  return excuse ? passed('old-pods-allowed', `${message}, as ${excuse}`) : failed('rollout-unfinished', message);
}
