import type { KubeObject, LabelSelector } from '@aicr/cluster';

// The fields that the rules read. The API leaves out a counter that is zero.

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
}

interface PodTemplateSpec {
  nodeSelector?: Record<string, string>;
  affinity?: {
    nodeAffinity?: { requiredDuringSchedulingIgnoredDuringExecution?: { nodeSelectorTerms?: LabelSelector[] } };
  };
  containers?: { name?: string; image?: string; env?: { name: string; value?: string }[] }[];
}

export interface Workload extends KubeObject {
  spec?: {
    replicas?: number | null;
    paused?: boolean;
    selector?: LabelSelector;
    updateStrategy?: { type?: string; rollingUpdate?: { partition?: number } };
    template?: { spec?: PodTemplateSpec };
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

export interface Namespace extends KubeObject {
  status?: { phase?: string };
}

export interface WithConditions extends KubeObject {
  status?: { conditions?: Condition[] };
}

export interface Taint {
  key: string;
  value?: string;
  effect?: string;
}

export interface Node extends KubeObject {
  spec?: { taints?: Taint[]; unschedulable?: boolean };
  status?: { conditions?: Condition[]; nodeInfo?: { osImage?: string; kernelVersion?: string } };
}

export function conditionOf(object: WithConditions | undefined, type: string): Condition | undefined {
  const conditions = object?.status?.conditions;
  return Array.isArray(conditions) ? conditions.find((condition) => condition?.type === type) : undefined;
}
