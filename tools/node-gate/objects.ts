import { createHash } from 'node:crypto';

const many = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, index) => make(index));
const hex = (text: string) => createHash('sha256').update(text).digest('hex');

export const taintOf = (rule: number) => ({ key: `readiness.k8s.io/check-${rule}`, effect: 'NoSchedule' });

/** The conditions that the first `rules` rules ask for. */
export function conditionsOf(rules: number, met: boolean) {
  const now = new Date().toISOString();
  return many(rules, (rule) => ({
    type: `example.com/Check${rule}`,
    status: met ? 'True' : 'False',
    reason: 'Probed',
    lastHeartbeatTime: now,
    lastTransitionTime: now,
  }));
}

/** With `varied`, rules take turns at each mode, and at a grace period. */
export function gateRule(index: number, { varied = false } = {}) {
  const modes = [{}, { gracePeriod: '1m' }, { enforcementMode: 'bootstrap-only' }];
  return {
    apiVersion: 'nodereadiness.io/v1alpha1',
    kind: 'NodeReadinessGateRule',
    metadata: { name: `check-${index}` },
    spec: {
      conditions: [{ type: `example.com/Check${index}`, requiredStatus: 'True' }],
      taint: taintOf(index),
      enforcementMode: 'continuous',
      ...(varied && modes[index % modes.length]),
    },
  };
}

export function plainNode(index: number) {
  const name = `node-${index}`;
  const status = { conditions: [{ type: 'Ready', status: 'True' }] };
  return { metadata: { name, labels: { 'kubernetes.io/hostname': name } }, status };
}

/** As large as a GPU node with feature discovery on: 100 labels, the kubelet's 50 images, and a condition a rule. */
export function gpuNode(index: number, rules: number) {
  const { metadata, status } = plainNode(index);
  const features = many(99, (feature) => [`feature.node.kubernetes.io/cpu-cpuid.FEATURE${feature}`, 'true']);
  const images = many(50, (image) => ({
    names: [
      `registry.example.com/team/image-${image}@sha256:${hex(`${image}`)}`,
      `registry.example.com/team/image-${image}:v1`,
    ],
    sizeBytes: 1e9,
  }));
  return {
    metadata: {
      name: metadata.name,
      labels: { ...metadata.labels, ...Object.fromEntries(features) },
      annotations: { 'nfd.node.kubernetes.io/feature-labels': features.map(([key]) => key?.split('/')[1]).join() },
    },
    spec: { providerID: `example:///zone-a/${hex(metadata.name)}` },
    status: { images, conditions: [...status.conditions, ...conditionsOf(rules, index % 10 !== 0)] },
  };
}
