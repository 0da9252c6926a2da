import { ClusterError, declaredReader, RESOURCE_SLICE, RESOURCES, type Read, type Reader } from '@aicr/cluster';
import {
  DEVICE_TAINT_RULE_FIELDS,
  type DeviceTaintRule,
  GPU_DRIVER,
  GPU_NODE_FIELDS,
  gpuNodeSelectors,
  hasGpuLabel,
  isGpuNode,
  RESOURCE_SLICE_FIELDS,
  type ResourceSlice,
  unmarkedNodeSelectors,
} from '@aicr/gpu-nodes';
import { matchesLabels, type Node, parseLabelSelector } from '@aicr/kube';

export const NODE_READ: Read = { resource: RESOURCES.Node, fields: GPU_NODE_FIELDS };
export const SLICE_READ: Read = { resource: RESOURCE_SLICE, fields: RESOURCE_SLICE_FIELDS };
const TAINT_RULE = { ...RESOURCE_SLICE, version: 'v1beta2', kind: 'DeviceTaintRule', plural: 'devicetaintrules' };
const TAINT_RULE_READ: Read = { resource: TAINT_RULE, fields: DEVICE_TAINT_RULE_FIELDS, onDemand: true };

/** All that judging the GPU nodes can read. */
export const NODE_READS: Read[] = [NODE_READ, { ...SLICE_READ, onDemand: true }, TAINT_RULE_READ];

/** With more names than this, one list of every node costs less than a request for each. */
const MAX_NODES_BY_NAME = 20;

export async function listNodes(
  reader: Reader,
  options: { labelSelector?: string; fieldSelector?: string },
): Promise<Node[]> {
  return (await declaredReader(reader, [NODE_READ]).list<Node>(RESOURCES.Node, options)) ?? [];
}

/**
 * In a large cluster the API server picks the nodes that can have GPUs, so the others cost nothing. A device plugin that
 * runs alone writes no label. So all nodes are read if no label marks one, or if only its instance type gives one away.
 */
async function listGpuNodes(reader: Reader, selector = ''): Promise<Node[]> {
  async function among(...selectors: string[]): Promise<Node[]> {
    const lists = selectors.map((each) =>
      listNodes(reader, { labelSelector: [each, selector].filter((part) => part.trim()).join() }),
    );
    return (await Promise.all(lists)).flat().filter(isGpuNode);
  }
  if (await reader.prefersWholeList?.(RESOURCES.Node, NODE_READ)) return among('');
  const marked = await among(...gpuNodeSelectors());
  if (marked.length === 0 || !marked.every(hasGpuLabel)) return among('');
  const nodes = [...marked, ...(await among(...unmarkedNodeSelectors(marked)))];
  // The lists are not taken at one moment, so a node that was just labelled can be in two of them.
  return [...new Map(nodes.map((node) => [node.metadata.name, node])).values()];
}

const isNotCaptured = (error: unknown) => error instanceof ClusterError && error.reason === 'not-captured';

/** A snapshot of a large cluster holds only the lists that were made with no selector. */
async function listSelectedGpuNodes(reader: Reader, selector = ''): Promise<Node[]> {
  try {
    return await listGpuNodes(reader, selector);
  } catch (error) {
    if (!selector || !isNotCaptured(error)) throw error;
    const wanted = parseLabelSelector(selector);
    return (await listGpuNodes(reader)).filter(({ metadata }) => matchesLabels(wanted, metadata.labels));
  }
}

/** `undefined` if the cluster does not serve DRA. */
export function listSlices(reader: Reader): Promise<ResourceSlice[] | undefined> {
  return declaredReader(reader, [SLICE_READ]).list<ResourceSlice>(RESOURCE_SLICE);
}

/** The DeviceTaintRules, if these slices have any GPU for them to taint. */
export async function listTaintRules(reader: Reader, slices: readonly ResourceSlice[]): Promise<DeviceTaintRule[]> {
  if (!slices.some(({ spec }) => spec?.driver === GPU_DRIVER)) return [];
  const rules = await declaredReader(reader, [TAINT_RULE_READ])
    .list<DeviceTaintRule>(TAINT_RULE)
    // Few clusters serve the kind, and a dump cannot say so.
    .catch((error) => (isNotCaptured(error) ? [] : Promise.reject(error)));
  return rules ?? [];
}

/** For a read that only explains a failure. Without it, the failure stands as it is. */
export function orNothing<T>(read: Promise<T[]>): Promise<T[]> {
  return read.catch((error: unknown) => {
    if (error instanceof ClusterError) return [];
    throw error;
  });
}

/** The nodes of one run. Several checks need the GPU nodes, and they are gathered once. */
export interface NodeSource {
  reader: Reader;
  gpuNodes(): Promise<Node[]>;
}

export function nodeSource(reader: Reader, selector?: string): NodeSource {
  let listed: Promise<Node[]> | undefined;
  return { reader, gpuNodes: () => (listed ??= listSelectedGpuNodes(reader, selector)) };
}

/** The GPU nodes, and those of the named nodes that exist and can be read. With no names, nothing is read. */
export async function nodesNamed(
  { reader, gpuNodes }: NodeSource,
  names: readonly string[],
): Promise<Map<string, Node>> {
  if (names.length === 0) return new Map();
  const found = new Map((await orNothing(gpuNodes())).map((node) => [node.metadata.name, node]));
  const others = [...new Set(names)].filter((name) => !found.has(name));
  const queries =
    others.length > MAX_NODES_BY_NAME ? [{}] : others.map((name) => ({ fieldSelector: `metadata.name=${name}` }));
  const lists = await Promise.all(queries.map((query) => orNothing(listNodes(reader, query))));
  for (const node of lists.flat()) found.set(node.metadata.name, node);
  return found;
}
