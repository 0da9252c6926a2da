import type { Reader, Resource } from '@aicr/cluster';
import type { KubeObject } from '@aicr/kube';
import { type CheckVerdict, errored, failed, finding, passed, unreadable } from '../verdict.ts';
import type { Check } from './check.ts';
import { homeOf } from './namespace.ts';

const CONFIGURATIONS = ['Validating', 'Mutating'].map(
  (type): Resource => ({
    group: 'admissionregistration.k8s.io',
    version: 'v1',
    kind: `${type}WebhookConfiguration`,
    plural: `${type.toLowerCase()}webhookconfigurations`,
    namespaced: false,
  }),
);
const ENDPOINT_SLICE: Resource = {
  group: 'discovery.k8s.io',
  version: 'v1',
  kind: 'EndpointSlice',
  plural: 'endpointslices',
  namespaced: true,
};

interface Webhook {
  name: string;
  clientConfig?: { caBundle?: string; service?: { namespace: string; name: string } };
}

interface EndpointSlice extends KubeObject {
  endpoints?: { conditions?: { ready?: boolean } }[] | null;
}

function judgeWebhooks(webhooks: readonly Webhook[], slices: readonly EndpointSlice[]): CheckVerdict {
  for (const { name, clientConfig: { caBundle, service } = {} } of webhooks) {
    if (!caBundle)
      return failed('no-ca-bundle', `webhook ${name} has no CA bundle yet, so the API server cannot call it`);
    const own = slices.filter(({ metadata }) => metadata.labels?.['kubernetes.io/service-name'] === service?.name);
    // An endpoint that does not say is ready.
    if (!own.some(({ endpoints }) => endpoints?.some(({ conditions }) => conditions?.ready !== false))) {
      return failed(
        'no-endpoints',
        `webhook ${name} has no ready endpoint behind Service ${service?.namespace}/${service?.name}`,
      );
    }
  }
  return passed('ready', 'each webhook has a CA bundle and a ready endpoint');
}

const only = (verdict: CheckVerdict) => [finding('webhooksReady', undefined, verdict)];

async function checkWebhooks(reader: Reader, namespace: string) {
  const slices = reader.list<EndpointSlice>(ENDPOINT_SLICE, { namespace }).catch(unreadable);
  const byKind = CONFIGURATIONS.map(async (resource) => {
    const configurations = await reader.list<KubeObject & { webhooks?: Webhook[] }>(resource).catch(unreadable);
    if (configurations && !Array.isArray(configurations)) return only(configurations);
    const endpoints = (await slices) ?? [];
    return (configurations ?? []).flatMap(({ metadata, webhooks }) => {
      const own = (webhooks ?? []).filter(({ clientConfig }) => clientConfig?.service?.namespace === namespace);
      if (own.length === 0) return [];
      const verdict = Array.isArray(endpoints) ? judgeWebhooks(own, endpoints) : endpoints;
      return finding('webhooksReady', { kind: resource.kind, name: metadata.name }, verdict);
    });
  });
  const findings = (await Promise.all(byKind)).flat();
  return findings.length > 0
    ? findings
    : only(failed('not-found', `no admission webhook points to a Service in ${namespace}`));
}

export const webhooksReady: Check = {
  reads(ref) {
    const namespace = homeOf(ref);
    if (!namespace) return [];
    const fields = ['name', 'clientConfig.caBundle', 'clientConfig.service'].map((field) => `webhooks[].${field}`);
    return [
      ...CONFIGURATIONS.map((resource) => ({ resource, fields })),
      { resource: ENDPOINT_SLICE, namespace, fields: ['endpoints[].conditions'] },
    ];
  },
  async run({ reader }, ref) {
    const namespace = homeOf(ref);
    return namespace
      ? checkWebhooks(reader, namespace)
      : only(errored('no-namespace', 'the component names no namespace for its webhooks'));
  },
};
