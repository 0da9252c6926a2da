import { gpuFaults, isCordoned, isOptedOut, judgeGpuNodes, notReadyFault, usesDra } from '@aicr/gpu-nodes';
import { hasEnded, listAt, type Node, type Pod, parseQuantity, valueAt } from '@aicr/kube';
import { isMap } from '@aicr/schema';
import { type CheckVerdict, failed, skipped } from '../../verdict.ts';

export const GPU = 'nvidia.com/gpu';

/** What the test pod asks for on a node, and how many GPUs it should then see. */
export interface Target {
  request: number;
  expected: number;
}

const notTested = (why: string) => skipped('not-tested', `not tested: ${why}`);

export const BUSY = skipped('node-busy', 'not tested: its GPUs are in use');

/** One pod cannot take whole GPUs that are shared, divided, passed through or offered only by DRA. */
function offersWholeGpus({ metadata: { labels = {} }, status }: Node): boolean {
  const isDivided =
    Number(labels[`${GPU}.replicas`]) > 1 ||
    labels[`${GPU}.product`]?.includes('-MIG-') ||
    ['gke-gpu-partition-size', 'gke-gpu-sharing-strategy'].some((key) => labels[`cloud.google.com/${key}`]) ||
    labels[`${GPU}.workload.config`]?.startsWith('vm-');
  const otherNames = Object.entries(status?.capacity ?? {}).some(
    ([name, amount]) => /^nvidia\.com\/(mig-|gpu\.shared$)/.test(name) && amount !== '0',
  );
  return !isDivided && !otherNames;
}

/** How to test a GPU node, or else the verdict on one that gets no pod. */
export function targetOf(node: Node): Target | CheckVerdict {
  if (isOptedOut(node)) return notTested('it is opted out of the GPU Operator');
  if (isCordoned(node)) return notTested('it is cordoned');
  if (notReadyFault(node)) return notTested('it is not Ready');
  if (!offersWholeGpus(node)) return notTested(`it does not offer whole GPUs as ${GPU}`);
  const request = parseQuantity(node.status?.allocatable?.[GPU] ?? '0') ?? 0;
  if (request > 0) return { request, expected: judgeGpuNodes([node])[0]?.gpus.expected ?? request };
  if (usesDra(node)) return notTested('DRA offers its GPUs');
  return failed('no-gpus', gpuFaults(node)[0]?.message ?? `has no allocatable ${GPU}`);
}

function asksForGpus(pod: Pod): boolean {
  const containers = ['containers', 'initContainers'].flatMap((list) => listAt(pod, 'spec', list));
  const limits = containers.map((container) => valueAt(container, 'resources', 'limits')).filter(isMap);
  // A claim may be for a GPU, and only the claim itself would tell.
  return limits.some((each) => (each[GPU] ?? '0') !== '0') || listAt(pod, 'spec', 'resourceClaims').length > 0;
}

/** A pod that is being deleted keeps its GPUs until it has ended. */
export const holdsGpus = (pod: Pod) => !hasEnded(pod) && asksForGpus(pod);
