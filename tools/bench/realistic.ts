import { createHash } from 'node:crypto';
import { valueAt } from '@aicr/kube';
import type { Recipe } from '@aicr/schema';
import { standInStack } from '../stack/index.ts';
import type { Manifest } from '../test-cluster/index.ts';

// Generated bulk, so that a benchmark moves as many bytes as a real cluster would.

export const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const hex = (text: string) => createHash('sha256').update(text).digest('hex');
const WORDS = upTo(400).map((index) => hex(`${index}`).slice(0, 3 + (index % 7)));
const prose = (seed: number, words: number) =>
  upTo(words)
    .map((index) => WORDS[(seed * 31 + index * index * 7) % WORDS.length])
    .join(' ');

/** About `bytes` of nested, documented properties. */
function schemaOf(bytes: number) {
  const leaf = (seed: number) => [`field${seed}`, { type: 'string', description: prose(seed, 24) }];
  const branch = (seed: number) => [
    `section${seed}`,
    {
      type: 'object',
      description: prose(seed, 12),
      properties: Object.fromEntries(upTo(10).map((index) => leaf(seed * 10 + index))),
    },
  ];
  const count = Math.ceil(bytes / JSON.stringify(branch(1)).length);
  const spec = {
    type: 'object',
    'x-kubernetes-preserve-unknown-fields': true,
    properties: Object.fromEntries(upTo(count).map(branch)),
  };
  return { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties: { spec } } };
}

/** The 14 CRDs of the EKS recipe have 2.8 MB of schemas. */
const CRD_BYTES = 200_000;

type Shaped = Manifest & { spec: { versions: object[]; template: { spec: { containers: object[] } } } };

function withRealTemplate(workload: Shaped): Manifest {
  const probe = { httpGet: { path: '/healthz', port: 8081 }, periodSeconds: 10 };
  const detail = {
    args: upTo(8).map((index) => `--${WORDS[index]}=${prose(index, 2)}`),
    env: upTo(15).map((index) => ({ name: `SETTING_${index}`, value: prose(index, 4) })),
    ports: [{ name: 'metrics', containerPort: 8080 }],
    livenessProbe: probe,
    readinessProbe: probe,
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    volumeMounts: upTo(4).map((index) => ({ name: `volume-${index}`, mountPath: `/var/run/${WORDS[index]}` })),
  };
  const { template } = workload.spec;
  const spec = {
    ...template.spec,
    containers: template.spec.containers.map((container) => ({ ...detail, ...container })),
    volumes: upTo(4).map((index) => ({ name: `volume-${index}`, emptyDir: {} })),
  };
  return { ...workload, spec: { ...workload.spec, template: { ...template, spec } } };
}

/** A stand-in CRD or workload, grown to the size of a real one. */
export function realSized(object: Manifest): Manifest {
  const shaped = object as Shaped;
  if (shaped.spec?.template) return withRealTemplate(shaped);
  if (object.kind !== 'CustomResourceDefinition') return object;
  const versions = shaped.spec.versions.map((version) => ({ ...version, schema: schemaOf(CRD_BYTES) }));
  return { ...object, spec: { ...shaped.spec, versions } };
}

type NodeShaped = Manifest & { status?: object };

/** A node with what feature discovery and the kubelet add: 100 labels and 50 images. */
export function realSizedNode(node: NodeShaped): Manifest {
  const features = upTo(100).map((index) => [`feature.node.kubernetes.io/cpu-cpuid.FEATURE${index}`, 'true']);
  const images = upTo(50).map((index) => ({
    names: [
      `registry.example.com/team/image-${index}@sha256:${hex(`${index}`)}`,
      `registry.example.com/team/image-${index}:v1`,
    ],
    sizeBytes: 1e9,
  }));
  const { labels, annotations } = node.metadata;
  const metadata = {
    ...node.metadata,
    labels: { ...Object.fromEntries(features), 'feature.node.kubernetes.io/kernel-version.major': '6', ...labels },
    annotations: {
      'nfd.node.kubernetes.io/feature-labels': features.map(([key]) => key?.split('/')[1]).join(),
      ...annotations,
    },
  };
  return { ...node, metadata, status: { ...node.status, images } };
}

export const READY = { observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };

/** A recipe's stand-ins, with the status that controllers would write on so many nodes. */
export function readyStack(recipe: Recipe, nodes = 2): Manifest[] {
  return standInStack(recipe, []).map((object) => {
    if (object.kind === 'Namespace') return { ...object, status: { phase: 'Active' } };
    if (object.kind === 'Deployment' || object.kind === 'StatefulSet') return { ...object, status: READY };
    if (object.kind !== 'DaemonSet') return object;
    const pods = valueAt(object, 'spec', 'template', 'spec', 'nodeSelector') ? 0 : nodes;
    const counts = ['desiredNumberScheduled', 'currentNumberScheduled', 'updatedNumberScheduled', 'numberReady'];
    return {
      ...object,
      status: { observedGeneration: 1, ...Object.fromEntries(counts.map((count) => [count, pods])) },
    };
  });
}
