import { formatLabelSelector, type LabelRequirement, matchesLabels, type Node } from '@aicr/kube';

export const INSTANCE_TYPE = 'node.kubernetes.io/instance-type';
export const GPU_PRESENT = 'nvidia.com/gpu.present';

export const NFD_LABELS = ['10de', '0302_10de', '0300_10de'].map(
  (id) => `feature.node.kubernetes.io/pci-${id}.present`,
);

/** Autoscalers write `<prefix>-manufacturer`, `-count` and `-name`. */
const AUTOSCALER_PREFIXES = [
  'karpenter.k8s.aws/instance-gpu',
  'eks.amazonaws.com/instance-gpu',
  'karpenter.azure.com/sku-gpu',
];

const GPUS_OF_INSTANCE_TYPE = new Map(
  Object.entries({
    'p4d.24xlarge': 8,
    'p4de.24xlarge': 8,
    'p5.4xlarge': 1,
    'p5.48xlarge': 8,
    'p5e.48xlarge': 8,
    'p5en.48xlarge': 8,
    'p6-b200.48xlarge': 8,
    'p6-b300.48xlarge': 8,
    'p6e-gb200.36xlarge': 4,
    'a3-highgpu-8g': 8,
    'a3-megagpu-8g': 8,
    'a3-ultragpu-8g': 8,
    'a4-highgpu-8g': 8,
    'a4x-highgpu-4g': 4,
    Standard_ND96isr_H100_v5: 8,
    Standard_ND128isr_NDR_GB200_v6: 4,
  }),
);

const POOL_LABELS = [
  'karpenter.sh/nodepool',
  'eks.amazonaws.com/nodegroup',
  'alpha.eksctl.io/nodegroup-name',
  'cloud.google.com/gke-nodepool',
  'kubernetes.azure.com/agentpool',
  'agentpool',
  'nodeGroup',
];

const marker = (key: string, ...values: string[]): LabelRequirement =>
  values.length > 0 ? { key, operator: 'In', values } : { key, operator: 'Exists' };

const MARKERS = [
  marker(GPU_PRESENT, 'true'),
  // The operator sets it to false on a node that has lost its GPUs, which must still count.
  marker(GPU_PRESENT),
  ...NFD_LABELS.map((key) => marker(key, 'true')),
  marker('cloud.google.com/gke-accelerator'),
  marker('kubernetes.azure.com/accelerator', 'nvidia'),
  ...AUTOSCALER_PREFIXES.map((prefix) => marker(`${prefix}-manufacturer`, 'nvidia')),
  marker(INSTANCE_TYPE, ...GPUS_OF_INSTANCE_TYPE.keys()),
  marker('nvidia.com/gpu.count'),
];

const negated = (requirement: LabelRequirement) => ({
  ...requirement,
  operator: requirement.values ? 'NotIn' : 'DoesNotExist',
});

/** Label selectors that together select each labelled GPU node exactly once, since one selector cannot say "or". */
export function gpuNodeSelectors(): string[] {
  const selectors = MARKERS.map((last, index) =>
    formatLabelSelector({ matchExpressions: [last, ...MARKERS.slice(0, index).map(negated)] }),
  );
  // Written as other checks write it, so that one request serves them all.
  return [`${GPU_PRESENT}=true`, ...selectors.slice(1)];
}

/** Feature discovery writes it on every node that it has looked at. */
const NFD_KERNEL = 'feature.node.kubernetes.io/kernel-version.major';

/** EKS managed node groups get no label for their GPUs. Not every family has every size. */
const EC2_GPU_TYPES = ['g4dn', 'g5', 'g5g', 'g6', 'gr6', 'g6e', 'g6f', 'g7', 'g7e', 'p3', 'p3dn'].flatMap((family) =>
  ['large', 'metal', ...['', 2, 4, 8, 12, 16, 24, 48].map((size) => `${size}xlarge`)].map(
    (size) => `${family}.${size}`,
  ),
);

/**
 * Label selectors for the nodes with no marker that may yet have GPUs, which only their capacity can show: those of a type that
 * has GPUs or that a GPU node has, and those of no stated type that feature discovery has not looked at.
 */
export function unmarkedNodeSelectors(gpuNodes: readonly Node[]): string[] {
  const types = new Set([...EC2_GPU_TYPES, ...gpuNodes.flatMap((node) => labelsOf(node)[INSTANCE_TYPE] || [])]);
  // Sorted, because a snapshot answers only the selector that it recorded, and may give the nodes in another order.
  const ofGpuType = [marker(INSTANCE_TYPE, ...[...types].sort())];
  const undescribed = [INSTANCE_TYPE, NFD_KERNEL].map((key) => negated(marker(key)));
  return [ofGpuType, undescribed].map((wanted) =>
    formatLabelSelector({ matchExpressions: [...wanted, ...MARKERS.map(negated)] }),
  );
}

/** Passthrough and vGPU resources are named after the device, in capitals. Other lower-case names are SR-IOV functions. */
export const isGpuResource = (name: string) => /^nvidia\.com\/(p?gpu(\.shared)?$|mig-|(?!.*NVSWITCH)[A-Z])/.test(name);

const hasMarker = ({ metadata }: Node, markers: readonly LabelRequirement[]) =>
  markers.some((requirement) => matchesLabels({ matchExpressions: [requirement] }, metadata.labels));

const GPU_LABELS = MARKERS.filter(({ key }) => key !== INSTANCE_TYPE);

/** Whether an operator, an autoscaler or the cloud has labelled the node for its GPUs. */
export const hasGpuLabel = (node: Node) => hasMarker(node, GPU_LABELS);

export function isGpuNode(node: Node): boolean {
  return hasMarker(node, MARKERS) || Object.keys(node.status?.capacity ?? {}).some(isGpuResource);
}

const NVIDIA_KEYS = new WeakMap<Node, string[]>();

export const labelsOf = (node: Node) => node.metadata.labels ?? {};

/** Feature discovery gives a node a hundred labels, and the rules search only NVIDIA's. So those are picked out once. */
export function nvidiaLabelKeys(node: Node): string[] {
  const keys = NVIDIA_KEYS.get(node) ?? Object.keys(labelsOf(node)).filter((key) => key.startsWith('nvidia.com/'));
  NVIDIA_KEYS.set(node, keys);
  return keys;
}

/** The resources of the mixed MIG strategy that the node's labels count. */
export const migProfiles = (node: Node) =>
  nvidiaLabelKeys(node).flatMap((key) => /^(nvidia\.com\/mig-.+)\.count$/.exec(key)?.[1] ?? []);

const firstLabel = (node: Node, keys: readonly string[]) => keys.map((key) => labelsOf(node)[key]).find(Boolean);

export const poolOf = (node: Node) => firstLabel(node, POOL_LABELS);

export function productOf(node: Node): string | undefined {
  const names = AUTOSCALER_PREFIXES.map((prefix) => `${prefix}-name`);
  return firstLabel(node, ['nvidia.com/gpu.product', 'cloud.google.com/gke-accelerator', ...names]);
}

export function driverOf(node: Node): string | undefined {
  const labels = labelsOf(node);
  const older = ['major', 'minor', 'rev'].map((part) => labels[`nvidia.com/cuda.driver.${part}`]).filter(Boolean);
  return labels['nvidia.com/cuda.driver-version.full'] ?? (older.join('.') || undefined);
}

/** How many GPUs its instance type has, if that is known. */
export function instanceGpus(node: Node): number | undefined {
  const stated = firstLabel(
    node,
    AUTOSCALER_PREFIXES.map((prefix) => `${prefix}-count`),
  );
  return Number(stated) || GPUS_OF_INSTANCE_TYPE.get(labelsOf(node)[INSTANCE_TYPE] ?? '');
}
