import { ClusterError, declaredReader, RESOURCES, type Read, type Reader } from '@aicr/cluster';
import {
  GATE_ANNOTATION,
  GPU_NODE_FIELDS,
  hasPluginGpus,
  RESOURCE_SLICE_FIELDS,
  type ResourceSlice,
  slicesByNode,
  usesDra,
} from '@aicr/gpu-nodes';
import { matchesLabels, type Node, type Pod, sameTaint, summarisePod, type Workload } from '@aicr/kube';
import { groupBy, type NodeRule } from '@aicr/schema';
import { type DaemonSetState, type DaemonSetStates, slimDaemonSet } from '../decide/daemon-sets.ts';
import { SLICES, type Slices } from '../decide/gpus.ts';
import { type GatedNode, slimNode } from '../decide/node.ts';
import { BOOTSTRAP_PREFIX } from '../rule/bootstrap.ts';
import {
  checksGpus,
  compileGates,
  type DaemonSetRef,
  daemonSetsOf,
  type Gate,
  RULES,
  type StoredRule,
} from '../rule/gate.ts';

/** All that a plan needs of a cluster. */
export interface GateFacts {
  context: string;
  nodes: GatedNode[];
  /** Absent if a file does not show them. */
  installed: StoredRule[] | undefined;
  daemonSets: DaemonSetStates;
  /** Absent unless a rule with `gpuReady` depends on them. */
  slices?: Slices | undefined;
}

const MARK_FIELDS = [GATE_ANNOTATION, `${BOOTSTRAP_PREFIX}*`].map((key) => `metadata.annotations["${key}"]`);
const conditionFields = (...fields: string[]) => fields.map((field) => `status.conditions[].${field}`);

const GATE_READS: Read[] = [
  {
    resource: RESOURCES.Node,
    fields: [...MARK_FIELDS, ...GPU_NODE_FIELDS],
  },
  { resource: SLICES, fields: RESOURCE_SLICE_FIELDS, onDemand: true },
  { resource: RULES, fields: ['metadata.finalizers', 'spec'] },
  {
    resource: RESOURCES.DaemonSet,
    fields: ['spec.selector', 'spec.template.spec.tolerations', 'spec.template.spec.hostNetwork'],
    onDemand: true,
  },
  {
    resource: RESOURCES.Pod,
    fields: ['spec.nodeName', 'status.phase', ...conditionFields('type', 'status', 'lastTransitionTime')],
    onDemand: true,
  },
];

async function readDaemonSet(reader: Reader, { namespace, name }: DaemonSetRef): Promise<DaemonSetState> {
  const found = await reader.get<Workload>(RESOURCES.DaemonSet, name, namespace);
  const daemonSet = found && slimDaemonSet(found);
  const pods =
    daemonSet && (await reader.list<Pod>(RESOURCES.Pod, { namespace, labelSelector: daemonSet.podSelector }));
  return { daemonSet, pods: groupBy((pods ?? []).map(summarisePod), ({ nodeName }) => nodeName) };
}

async function readInstalled(reader: Reader): Promise<StoredRule[] | undefined> {
  try {
    return (await reader.list<StoredRule>(RULES)) ?? [];
  } catch (error) {
    if (error instanceof ClusterError && error.reason === 'not-captured') return undefined;
    throw error;
  }
}

/** The planned rules, enforced even if they are dry runs, in place of any others that have their names. */
export function gatesWith(rules: readonly NodeRule[], others: readonly StoredRule[]): Gate[] {
  const planned = rules.map(({ metadata: { name }, spec }) => ({
    metadata: { name },
    spec: { ...spec, dryRun: false },
  }));
  return compileGates(new Map([...others, ...planned].map((rule) => [rule.metadata.name, rule])).values());
}

async function readDaemonSets(reader: Reader, gates: readonly Gate[]): Promise<DaemonSetStates> {
  const states = [...daemonSetsOf(gates)].map(async ([id, ref]) => [id, await readDaemonSet(reader, ref)] as const);
  return new Map(await Promise.all(states));
}

async function readSlices(reader: Reader, nodes: readonly Node[]): Promise<Slices> {
  try {
    const resource = await reader.discover(SLICES.group, SLICES.kind);
    return slicesByNode((resource && (await reader.list<ResourceSlice>(resource))) ?? []);
  } catch (error) {
    // Where the device plugin is meant to run, a dump of the nodes is enough.
    if (error instanceof ClusterError && error.reason === 'not-captured' && !nodes.some(usesDra)) return new Map();
    throw error;
  }
}

async function readFacts(
  source: Reader,
  readRules: (reader: Reader) => Promise<StoredRule[] | undefined>,
  gatesThatMatter: (installed: StoredRule[]) => Gate[],
): Promise<GateFacts> {
  const reader = declaredReader(source, GATE_READS);
  const readRest = async () => {
    const installed = await readRules(reader);
    const gates = gatesThatMatter(installed ?? []);
    return { installed, gates, daemonSets: await readDaemonSets(reader, gates) };
  };
  const [nodes = [], { gates, ...rest }] = await Promise.all([reader.list<Node>(RESOURCES.Node), readRest()]);
  const gpuRules = gates.filter((gate) => checksGpus([gate]));
  const withoutPlugin = nodes.filter(
    (node) => !hasPluginGpus(node) && gpuRules.some(({ selector }) => matchesLabels(selector, node.metadata.labels)),
  );
  const slices = withoutPlugin.length > 0 ? await readSlices(reader, withoutPlugin) : undefined;
  return { context: reader.context, nodes: nodes.map(slimNode), slices, ...rest };
}

/** Reads the nodes, the installed rules, and all else on which the taints of `rules` depend. */
export function readGateFacts(reader: Reader, rules: readonly NodeRule[]): Promise<GateFacts> {
  const sharesTaint = (gate: Gate) => gate.valid && rules.some(({ spec }) => sameTaint(spec.taint, gate.taint));
  return readFacts(reader, readInstalled, (installed) => gatesWith(rules, installed).filter(sharesTaint));
}

/** The same for the installed rules, which a snapshot must then show. */
export function readInstalledFacts(reader: Reader): Promise<GateFacts> {
  return readFacts(reader, (declared) => declared.list<StoredRule>(RULES), enforcedGates);
}

export const enforcedGates = (rules: readonly StoredRule[]) => compileGates(rules).filter(({ dryRun }) => !dryRun);
