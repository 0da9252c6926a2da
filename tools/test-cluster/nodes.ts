import type { Manifest } from './api.ts';
import { KUBERNETES_VERSION } from './binaries.ts';

export interface NodeOptions {
  name: string;
  /** Added to the `kubernetes.io/` os, arch and hostname labels. */
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  taints?: { key: string; value?: string; effect: string }[];
  nodeInfo?: Record<string, string>;
  allocatable?: Record<string, string>;
  /** The Ready condition; true by default. */
  ready?: boolean;
  /** Conditions other than Ready. */
  conditions?: { type: string; status: string; reason?: string; message?: string }[];
}

export function nodeManifest(options: NodeOptions, kubeletPort: number): Manifest {
  const { name, labels, annotations, taints, nodeInfo, allocatable, ready = true, conditions = [] } = options;
  const capacity = { pods: '500', cpu: '192', memory: '2Ti', 'ephemeral-storage': '2Ti', ...allocatable };
  const readyCondition = ready
    ? { type: 'Ready', status: 'True', reason: 'KubeletReady' }
    : { type: 'Ready', status: 'False', reason: 'KubeletNotReady' };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: { 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64', 'kubernetes.io/hostname': name, ...labels },
      annotations,
    },
    spec: { taints },
    status: {
      capacity,
      allocatable: capacity,
      conditions: [readyCondition, ...conditions],
      // The API server fetches pod logs from here.
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port: kubeletPort } },
      nodeInfo: {
        operatingSystem: 'linux',
        architecture: 'amd64',
        osImage: 'Ubuntu 24.04.2 LTS',
        kernelVersion: '6.8.0-1024-aws',
        kubeletVersion: `v${KUBERNETES_VERSION}`,
        ...nodeInfo,
      },
    },
  };
}
