import { RULES } from '../rule/gate.ts';
import { LABELS, manifest, NAME, WEBHOOK_PATH, WEBHOOK_TIMEOUT_SECONDS } from './names.ts';

export const TLS_SECRET = `${NAME}-tls`;

/** The Service, a certificate that cert-manager issues and renews, and the webhook's registration. */
export function webhookObjects(namespace: string) {
  const webhook = {
    name: `${RULES.plural}.${RULES.group}`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    failurePolicy: 'Fail',
    timeoutSeconds: WEBHOOK_TIMEOUT_SECONDS,
    clientConfig: { service: { name: NAME, namespace, path: WEBHOOK_PATH } },
    rules: [
      {
        apiGroups: [RULES.group],
        apiVersions: [RULES.version],
        resources: [RULES.plural],
        operations: ['CREATE', 'UPDATE'],
      },
    ],
    // So that a finalizer can be removed while the webhook is down.
    matchConditions: [{ name: 'spec-changes', expression: 'oldObject == null || object.spec != oldObject.spec' }],
  };
  const certificate = { secretName: TLS_SECRET, dnsNames: [`${NAME}.${namespace}.svc`], issuerRef: { name: NAME } };
  const service = { selector: LABELS, ports: [{ name: 'webhook', port: 443, targetPort: 'webhook' }] };
  const annotations = { 'cert-manager.io/inject-ca-from': `${namespace}/${NAME}` };
  return [
    manifest('v1', 'Service', { namespace }, { spec: service }),
    manifest('cert-manager.io/v1', 'Issuer', { namespace }, { spec: { selfSigned: {} } }),
    manifest('cert-manager.io/v1', 'Certificate', { namespace }, { spec: certificate }),
    manifest(
      'admissionregistration.k8s.io/v1',
      'ValidatingWebhookConfiguration',
      { annotations },
      { webhooks: [webhook] },
    ),
  ];
}
