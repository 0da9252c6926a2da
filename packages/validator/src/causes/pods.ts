import type { KubeObject } from '@aicr/cluster';
import { groupBy, plural } from '@aicr/schema';
import { type Condition, conditionOf, type Node } from '../objects.ts';
import type { Cause } from '../report.ts';

interface ContainerState {
  waiting?: { reason?: string; message?: string };
  terminated?: { reason?: string; exitCode?: number; message?: string };
}

interface ContainerStatus {
  name: string;
  ready?: boolean;
  image?: string;
  state?: ContainerState;
  lastState?: ContainerState;
}

export interface Pod extends KubeObject {
  spec?: { nodeName?: string };
  status?: {
    phase?: string;
    message?: string;
    conditions?: Condition[];
    initContainerStatuses?: ContainerStatus[];
    containerStatuses?: ContainerStatus[];
  };
}

const PULL_REASONS = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];
const MAX_CAUSES = 5;

export const isActive = ({ metadata, status }: Pod) =>
  !metadata.deletionTimestamp && status?.phase !== 'Succeeded' && status?.phase !== 'Failed';

export const isReady = (pod: Pod) => conditionOf(pod, 'Ready')?.status === 'True';

function containerCause({ name, image, state = {}, lastState }: ContainerStatus): Cause | undefined {
  const { waiting, terminated } = state;
  if (PULL_REASONS.includes(waiting?.reason ?? '')) {
    return { reason: 'image-pull', message: `container ${name} cannot pull ${image} (${waiting?.reason})` };
  }
  if (waiting?.reason === 'CrashLoopBackOff' || terminated?.exitCode) {
    const last = terminated ?? lastState?.terminated;
    const exit = last ? `; last exit code ${last.exitCode}${last.reason ? `, ${last.reason}` : ''}` : '';
    return {
      reason: 'crash-loop',
      message: `container ${name} keeps crashing (${waiting?.reason ?? 'restarting'}${exit})`,
    };
  }
  return waiting?.message
    ? { reason: 'starting', message: `container ${name} is waiting (${waiting.reason}): ${waiting.message}` }
    : undefined;
}

/** Why one pod is not ready. `node` is its node, if that could be read. */
export function podCause(pod: Pod, node?: Node): Cause {
  if (node && conditionOf(node, 'Ready')?.status !== 'True') {
    return {
      reason: 'node-not-ready',
      message: `its node is not ready${node.spec?.unschedulable ? ', and is cordoned' : ''}`,
    };
  }
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False')
    return { reason: 'unschedulable', message: `cannot be scheduled: ${scheduled.message ?? scheduled.reason}` };
  const { initContainerStatuses = [], containerStatuses = [], phase = 'Pending' } = pod.status ?? {};
  const unready = [...initContainerStatuses, ...containerStatuses].filter(({ ready }) => !ready);
  const [first] = unready;
  const waitingFor =
    first && `${initContainerStatuses.includes(first) ? 'init ' : ''}container ${first.name} is not ready yet`;
  return (
    unready.map(containerCause).find(Boolean) ?? {
      reason: 'starting',
      message: waitingFor ?? `is ${phase}, and not ready yet`,
    }
  );
}

/** One cause for each distinct trouble, naming the first pods that have it. */
export function podCauses(pods: readonly Pod[], nodes: ReadonlyMap<string, Node | undefined>): Cause[] {
  const explained = pods.map((pod) => ({ pod, ...podCause(pod, nodes.get(pod.spec?.nodeName ?? '')) }));
  const groups = [...groupBy(explained, ({ message }) => message)].slice(0, MAX_CAUSES);
  return groups.map(([message, alike]) => {
    const named = alike
      .slice(0, 3)
      .map(({ pod: { metadata, spec } }) => `${metadata.name}${spec?.nodeName ? ` on ${spec.nodeName}` : ''}`);
    const more = alike.length > named.length ? ` and ${plural(alike.length - named.length, 'other')}` : '';
    return { reason: alike[0]?.reason ?? 'unknown', message: `pod ${named.join(', ')}${more}: ${message}` };
  });
}
