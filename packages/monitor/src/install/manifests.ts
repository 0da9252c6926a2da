import { createHash } from 'node:crypto';
import { type PodSettings, RESTRICTED_CONTAINER, restrictedNamespace, restrictedPod } from '@aicr/kube';
import { toYaml } from '@aicr/schema';
import { accountForReads, mountedRecipe, settingsArgs } from '@aicr/validator/job';
import { readsOf, type Subject } from '../follow.ts';
import { alertRules } from './alerts.ts';

export interface ManifestOptions extends Subject, PodSettings {
  /** An image whose entrypoint is `aicr`. */
  image: string;
  /** An existing namespace. Without it the monitor gets one of its own, which is printed too. */
  namespace?: string | undefined;
  /** False leaves out the ServiceMonitor and the PrometheusRule, whose CRDs come with the Prometheus Operator. */
  prometheusOperator?: boolean | undefined;
  /** Further labels for those two, by which a Prometheus selects them. */
  prometheusLabels?: Record<string, string> | undefined;
}

const NAME = 'aicr-monitor';
const PORT = 9400;
const RECIPE_FOLDER = '/etc/aicr';
const LABELS = { 'app.kubernetes.io/name': NAME };

function podTemplate(options: ManifestOptions, recipeText: string | undefined) {
  const { image, selector } = options;
  const probe = { httpGet: { path: '/healthz', port: 'http' }, timeoutSeconds: 5 };
  const container = {
    name: 'monitor',
    image,
    args: [
      'monitor',
      `--listen=:${PORT}`,
      ...(recipeText ? [`--recipe=${RECIPE_FOLDER}/recipe.yaml`] : []),
      ...(selector ? [`--selector=${selector}`] : []),
      ...settingsArgs(options),
    ],
    ports: [{ name: 'http', containerPort: PORT }],
    livenessProbe: { ...probe, failureThreshold: 6 },
    readinessProbe: probe,
    resources: { requests: { cpu: '50m', memory: '256Mi' }, limits: { memory: '1Gi' } },
    securityContext: RESTRICTED_CONTAINER,
    ...(recipeText && { volumeMounts: [{ name: 'recipe', mountPath: RECIPE_FOLDER, readOnly: true }] }),
  };
  // The recipe is read once, so a new one must make a new pod.
  const annotations = recipeText && { 'aicr.run/recipe-sha256': createHash('sha256').update(recipeText).digest('hex') };
  return {
    metadata: { labels: LABELS, ...(annotations && { annotations }) },
    spec: {
      serviceAccountName: NAME,
      nodeSelector: { 'kubernetes.io/os': 'linux' },
      ...restrictedPod(options),
      containers: [container],
      ...(recipeText && { volumes: [{ name: 'recipe', configMap: { name: NAME } }] }),
    },
  };
}

function prometheusObjects(namespace: string, labels: Record<string, string> = {}) {
  const apiVersion = 'monitoring.coreos.com/v1';
  const metadata = { name: NAME, namespace, labels: { ...labels, ...LABELS } };
  const scrape = { selector: { matchLabels: LABELS }, endpoints: [{ port: 'http', interval: '30s' }] };
  return [
    { apiVersion, kind: 'ServiceMonitor', metadata, spec: scrape },
    {
      apiVersion,
      kind: 'PrometheusRule',
      metadata,
      spec: { groups: [{ name: NAME, rules: alertRules(NAME, namespace) }] },
    },
  ];
}

/** Everything that runs the monitor in a cluster, in an order that `kubectl apply` can take. */
export function monitorManifests(options: ManifestOptions): object[] {
  const { recipe, namespace = NAME, prometheusOperator = true } = options;
  const metadata = { name: NAME, namespace, labels: LABELS };
  const recipeText = recipe && toYaml(mountedRecipe(recipe));
  const deployment = { replicas: 1, selector: { matchLabels: LABELS }, template: podTemplate(options, recipeText) };
  const service = { selector: LABELS, ports: [{ name: 'http', port: PORT, targetPort: 'http' }] };
  return [
    ...(namespace === NAME ? [restrictedNamespace(NAME, LABELS)] : []),
    ...accountForReads(readsOf(options), metadata, { watch: true }),
    ...(recipeText ? [{ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { 'recipe.yaml': recipeText } }] : []),
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: deployment },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: service },
    ...(prometheusOperator ? prometheusObjects(namespace, options.prometheusLabels) : []),
  ];
}
