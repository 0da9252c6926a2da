import { ClusterError, RESOURCES, type Reader } from '@aicr/cluster';
import { groupBy, type NodeRule } from '@aicr/schema';
import {
  type ApiDaemonSet,
  type ApiPod,
  type DaemonSetState,
  type DaemonSetStates,
  slimDaemonSet,
  slimPod,
} from '../decide/daemon-sets.ts';
import { type ApiNode, type GatedNode, slimNode } from '../decide/node.ts';
import { compileGates, type DaemonSetRef, daemonSetsOf, type Gate, RULES, type StoredRule } from '../rule/gate.ts';
import { sameTaint } from '../rule/taint.ts';

/** All that a plan needs of a cluster. */
export interface GateFacts {
  context: string;
  nodes: GatedNode[];
  /** Absent if a file does not show them. */
  installed: StoredRule[] | undefined;
  daemonSets: DaemonSetStates;
}

async function readDaemonSet(reader: Reader, { namespace, name }: DaemonSetRef): Promise<DaemonSetState> {
  const found = await reader.get<ApiDaemonSet>(RESOURCES.DaemonSet, name, namespace);
  const daemonSet = found && slimDaemonSet(found);
  const pods =
    daemonSet && (await reader.list<ApiPod>(RESOURCES.Pod, { namespace, labelSelector: daemonSet.podSelector }));
  return { daemonSet, pods: groupBy((pods ?? []).map(slimPod), ({ nodeName }) => nodeName) };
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

/** Reads the nodes, the installed rules, and the DaemonSets and pods on which the taints of `rules` depend. */
export async function readGateFacts(reader: Reader, rules: readonly NodeRule[]): Promise<GateFacts> {
  const readRules = async () => {
    const installed = await readInstalled(reader);
    const sharing = gatesWith(rules, installed ?? []).filter(
      (gate) => gate.valid && rules.some(({ spec }) => sameTaint(spec.taint, gate.taint)),
    );
    const refs = [...daemonSetsOf(sharing)];
    const states = await Promise.all(refs.map(async ([id, ref]) => [id, await readDaemonSet(reader, ref)] as const));
    return { installed, daemonSets: new Map(states) };
  };
  const [nodes = [], rest] = await Promise.all([reader.list<ApiNode>(RESOURCES.Node), readRules()]);
  return { context: reader.context, nodes: nodes.map(slimNode), ...rest };
}
