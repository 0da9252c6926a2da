import { type PodSettings, RESTRICTED_CONTAINER, restrictedNamespace, restrictedPod } from '@aicr/kube';
import { ruleCrd } from './crd.ts';
import { LABELS, manifest, NAME } from './names.ts';
import { access } from './rbac.ts';
import { TLS_SECRET, webhookObjects } from './webhook.ts';

export interface InstallOptions extends PodSettings {
  /** An image whose entrypoint is `aicr`. */
  image: string;
  /** An existing namespace. Without it the controller gets one of its own, which is printed too. */
  namespace?: string | undefined;
  replicas?: number | undefined;
  /** Needs cert-manager. */
  webhook?: boolean | undefined;
}

const HTTP_PORT = 8081;
const WEBHOOK_PORT = 9443;
const CERT_DIR = '/etc/aicr/tls';

/** It must run when every node is held, by taints that are not known yet. */
const TOLERATIONS = [
  // The first match counts, so these still move it off a node that has died.
  ...['not-ready', 'unreachable'].map((name) => ({
    key: `node.kubernetes.io/${name}`,
    operator: 'Exists',
    effect: 'NoExecute',
    tolerationSeconds: 60,
  })),
  { operator: 'Exists' },
];

function container(image: string, namespace: string, webhook: boolean) {
  const webhookArgs = [`--webhook-address=:${WEBHOOK_PORT}`, `--webhook-cert-dir=${CERT_DIR}`];
  return {
    name: 'controller',
    image,
    args: [
      'node-gate',
      'run',
      `--namespace=${namespace}`,
      `--http-address=:${HTTP_PORT}`,
      ...(webhook ? webhookArgs : []),
    ],
    ports: [
      { name: 'http', containerPort: HTTP_PORT },
      ...(webhook ? [{ name: 'webhook', containerPort: WEBHOOK_PORT }] : []),
    ],
    livenessProbe: { httpGet: { path: '/healthz', port: 'http' }, timeoutSeconds: 5, failureThreshold: 6 },
    readinessProbe: { httpGet: { path: '/readyz', port: 'http' }, timeoutSeconds: 5, periodSeconds: 5 },
    resources: { requests: { cpu: '100m', memory: '256Mi' }, limits: { memory: '512Mi' } },
    securityContext: RESTRICTED_CONTAINER,
    ...(webhook && { volumeMounts: [{ name: 'tls', mountPath: CERT_DIR, readOnly: true }] }),
  };
}

function deployment(options: InstallOptions) {
  const { image, namespace = NAME, replicas = 2, webhook = false } = options;
  const apart = { labelSelector: { matchLabels: LABELS }, topologyKey: 'kubernetes.io/hostname' };
  const pod = {
    serviceAccountName: NAME,
    nodeSelector: { 'kubernetes.io/os': 'linux' },
    tolerations: TOLERATIONS,
    affinity: {
      // On a GPU node it would keep the autoscaler from removing that node.
      nodeAffinity: {
        preferredDuringSchedulingIgnoredDuringExecution: [
          {
            weight: 50,
            preference: { matchExpressions: [{ key: 'nvidia.com/gpu.present', operator: 'NotIn', values: ['true'] }] },
          },
        ],
      },
      podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm: apart }] },
    },
    ...restrictedPod(options),
    containers: [container(image, namespace, webhook)],
    ...(webhook && { volumes: [{ name: 'tls', secret: { secretName: TLS_SECRET } }] }),
  };
  const spec = { replicas, selector: { matchLabels: LABELS }, template: { metadata: { labels: LABELS }, spec: pod } };
  return manifest('apps/v1', 'Deployment', { namespace }, { spec });
}

/** Everything that runs the controller in a cluster, in an order that `kubectl apply` can take. */
export function installManifests(options: InstallOptions): object[] {
  const { namespace = NAME, webhook } = options;
  return [
    ruleCrd(),
    // Another namespace is not ours to label, nor to delete with the rest.
    ...(namespace === NAME ? [restrictedNamespace(NAME, LABELS)] : []),
    ...access(namespace),
    deployment(options),
    ...(webhook ? webhookObjects(namespace) : []),
  ];
}
