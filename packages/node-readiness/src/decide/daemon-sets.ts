import { formatLabelSelector, type KubeObject, type LabelSelector } from '@aicr/cluster';
import { refId, type ValidGate } from '../rule/gate.ts';
import { formatTaint, type Toleration, tolerates } from '../rule/taint.ts';
import { type ApiCondition, timeOf } from './node.ts';

export interface ApiDaemonSet extends KubeObject {
  spec?: { selector?: LabelSelector; template?: { spec?: { tolerations?: Toleration[]; hostNetwork?: boolean } } };
}

export interface ApiPod extends KubeObject {
  spec?: { nodeName?: string };
  status?: { phase?: string; conditions?: ApiCondition[] };
}

export interface GateDaemonSet {
  uid: string | undefined;
  deleting: boolean;
  podSelector: string;
  tolerations: Toleration[];
}

export interface GatePod {
  name: string;
  nodeName: string;
  ownerUid: string | undefined;
  createdAt: number | undefined;
  terminating: boolean;
  ready: boolean;
  readyChangedAt: number | undefined;
}

/** One DaemonSet, or that there is none, and the pods that match its selector, by node. */
export interface DaemonSetState {
  daemonSet: GateDaemonSet | undefined;
  pods: ReadonlyMap<string, readonly GatePod[]>;
}

/** By `namespace/name`. A DaemonSet that has not been read has no entry. */
export type DaemonSetStates = ReadonlyMap<string, DaemonSetState>;

const implied = (effect: string, ...names: string[]): Toleration[] =>
  names.map((name) => ({ key: `node.kubernetes.io/${name}`, operator: 'Exists', effect }));

/** What the DaemonSet controller adds to each pod that it creates. */
const IMPLIED_TOLERATIONS = [
  ...implied('NoExecute', 'not-ready', 'unreachable'),
  ...implied('NoSchedule', 'disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'),
];

export function slimDaemonSet({ metadata, spec }: ApiDaemonSet): GateDaemonSet {
  const { tolerations = [], hostNetwork } = spec?.template?.spec ?? {};
  return {
    uid: metadata.uid,
    deleting: metadata.deletionTimestamp !== undefined,
    podSelector: formatLabelSelector(spec?.selector ?? {}),
    tolerations: [
      ...tolerations,
      ...IMPLIED_TOLERATIONS,
      ...(hostNetwork ? implied('NoSchedule', 'network-unavailable') : []),
    ],
  };
}

export function slimPod({ metadata, spec, status }: ApiPod): GatePod {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  return {
    name: metadata.name,
    nodeName: spec?.nodeName ?? '',
    ownerUid: metadata.ownerReferences?.find(({ controller }) => controller)?.uid,
    createdAt: timeOf(metadata.creationTimestamp),
    terminating: metadata.deletionTimestamp !== undefined,
    // A pod that the kubelet has failed can keep its Ready condition for a while.
    ready: ready?.status === 'True' && status?.phase !== 'Failed' && status?.phase !== 'Succeeded',
    readyChangedAt: timeOf(ready?.lastTransitionTime),
  };
}

/** Why a rule's DaemonSets would hold its nodes for ever. */
export function daemonSetProblems(gate: ValidGate, states: DaemonSetStates): { reason: string; message: string }[] {
  return gate.daemonSets.map(refId).flatMap((id) => {
    const state = states.get(id);
    if (!state) return [];
    const { daemonSet } = state;
    if (!daemonSet || daemonSet.deleting) {
      return [{ reason: 'DaemonSetNotFound', message: `DaemonSet ${id} does not exist, so no node can become ready` }];
    }
    const { taint } = gate;
    if (taint.effect === 'PreferNoSchedule' || daemonSet.tolerations.some((each) => tolerates(each, taint))) return [];
    const message = `DaemonSet ${id} does not tolerate ${formatTaint(taint)}, so its pod cannot start on a held node`;
    return [{ reason: 'TaintNotTolerated', message }];
  });
}
