import type { V1Container, V1ContainerStatus, V1Pod } from '@kubernetes/client-node';

export type Pod = V1Pod & {
  metadata: { name: string; namespace: string; uid: string };
  spec: NonNullable<V1Pod['spec']>;
};

/** `unready` runs but fails its probe. `succeeded` and `failed` are final. */
export type PodState = 'ready' | 'unready' | 'pending' | 'crash-looping' | 'unpullable' | 'succeeded' | 'failed';

const PHASES: Record<PodState, string> = {
  ready: 'Running',
  unready: 'Running',
  pending: 'Pending',
  'crash-looping': 'Running',
  unpullable: 'Pending',
  succeeded: 'Succeeded',
  failed: 'Failed',
};

export interface Exit {
  exitCode: number;
}

/** The status that a real kubelet reports for a pod in this state, as a strategic merge patch. */
export function podStatus(pod: Pod, state: PodState, exit: Exit = { exitCode: state === 'failed' ? 1 : 0 }) {
  const now = new Date().toISOString();
  const status = state === 'ready' ? 'True' : 'False';
  const reason = state === 'ready' ? null : 'ContainersNotReady';
  return {
    phase: PHASES[state],
    startTime: pod.status?.startTime ?? now,
    conditions: ['ContainersReady', 'Ready'].map((type) => ({ type, status, reason, lastTransitionTime: now })),
    containerStatuses: pod.spec.containers.map((container) => ({
      name: container.name,
      image: container.image,
      imageID: '',
      ready: state === 'ready',
      restartCount: 0,
      ...containerState(container, state, exit),
    })),
  };
}

function containerState({ name, image }: V1Container, state: PodState, exit: Exit): Partial<V1ContainerStatus> {
  switch (state) {
    case 'ready':
    case 'unready':
      return { state: { running: { startedAt: new Date() } } };
    case 'pending':
      return { state: { waiting: { reason: 'ContainerCreating' } } };
    case 'unpullable':
      return { state: { waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` } } };
    case 'crash-looping':
      return {
        restartCount: 5,
        state: {
          waiting: { reason: 'CrashLoopBackOff', message: `back-off 2m40s restarting failed container=${name}` },
        },
        lastState: { terminated: { exitCode: 1, reason: 'Error' } },
      };
    case 'succeeded':
    case 'failed':
      return { state: { terminated: { ...exit, reason: exit.exitCode === 0 ? 'Completed' : 'Error' } } };
  }
}
