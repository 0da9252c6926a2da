import type { LabelSelector } from './labels.ts';
import type { Taint, Toleration } from './taints.ts';

// Only the fields that aicr reads. The API leaves out a counter that is zero.

export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: { apiVersion: string; kind: string; name: string; uid: string; controller?: boolean }[];
}

/** An object as the API server's JSON has it. Items of a list may lack `apiVersion` and `kind`. */
export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  observedGeneration?: number;
  lastHeartbeatTime?: string | null;
  lastTransitionTime?: string | null;
}

export interface WithConditions extends KubeObject {
  status?: { conditions?: Condition[] };
}

export interface Namespace extends KubeObject {
  status?: { phase?: string };
}

export interface Node extends KubeObject {
  spec?: { providerID?: string; taints?: Taint[]; unschedulable?: boolean };
  status?: {
    conditions?: Condition[];
    capacity?: Record<string, string>;
    allocatable?: Record<string, string>;
    nodeInfo?: { osImage?: string; kubeletVersion?: string; kernelVersion?: string };
  };
}

export interface PodSpec {
  nodeName?: string;
  nodeSelector?: Record<string, string>;
  affinity?: {
    nodeAffinity?: { requiredDuringSchedulingIgnoredDuringExecution?: { nodeSelectorTerms?: LabelSelector[] } };
  };
  tolerations?: Toleration[];
  hostNetwork?: boolean;
  containers?: { name?: string; image?: string; env?: { name: string; value?: string }[] }[];
}

interface ContainerState {
  waiting?: { reason?: string; message?: string };
  terminated?: { reason?: string; exitCode?: number; message?: string };
}

export interface ContainerStatus {
  name: string;
  ready?: boolean;
  image?: string;
  state?: ContainerState;
  lastState?: ContainerState;
}

export interface Pod extends KubeObject {
  spec?: PodSpec;
  status?: {
    phase?: string;
    message?: string;
    conditions?: Condition[];
    initContainerStatuses?: ContainerStatus[];
    containerStatuses?: ContainerStatus[];
  };
}

/** A Deployment, DaemonSet or StatefulSet. */
export interface Workload extends KubeObject {
  spec?: {
    replicas?: number | null;
    paused?: boolean;
    selector?: LabelSelector;
    updateStrategy?: { type?: string; rollingUpdate?: { partition?: number } };
    template?: { spec?: PodSpec };
  };
  status?: {
    observedGeneration?: number | string;
    replicas?: number;
    readyReplicas?: number;
    availableReplicas?: number;
    unavailableReplicas?: number;
    updatedReplicas?: number;
    desiredNumberScheduled?: number;
    currentNumberScheduled?: number;
    updatedNumberScheduled?: number;
    numberReady?: number;
    conditions?: Condition[];
  };
}

export function conditionOf(object: WithConditions | undefined, type: string): Condition | undefined {
  const conditions = object?.status?.conditions;
  return Array.isArray(conditions) ? conditions.find((condition) => condition?.type === type) : undefined;
}

export function controllerOf({ metadata }: KubeObject) {
  return metadata.ownerReferences?.find(({ controller }) => controller);
}

/** `namespace/name`, or the name alone. */
export function qualifiedName({ namespace, name }: { namespace?: string; name: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** As in `Deployment monitoring/grafana`. */
export const describeObject = (object: { kind: string; namespace?: string; name: string }) =>
  `${object.kind} ${qualifiedName(object)}`;

/** A Kubernetes timestamp in milliseconds since the epoch. */
export const timeOf = (text: string | null | undefined) => (text ? Date.parse(text) || undefined : undefined);

/** As the API server writes a time. */
export const timestamp = (ms: number) => new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');

/** The annotation in which `kubectl apply` keeps a copy of the whole object. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
