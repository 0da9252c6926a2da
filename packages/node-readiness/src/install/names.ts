/** Of the controller's objects, its Lease, its field manager, and the namespace that it has by default. */
export const NAME = 'aicr-node-gate';

/** Where Kubernetes keeps the events of objects that have no namespace. */
export const EVENT_NAMESPACE = 'default';

export const WEBHOOK_PATH = '/validate';
export const WEBHOOK_TIMEOUT_SECONDS = 10;

export const LABELS = { 'app.kubernetes.io/name': NAME };

export function manifest(apiVersion: string, kind: string, metadata: object, fields: object = {}) {
  return { apiVersion, kind, metadata: { name: NAME, ...metadata, labels: LABELS }, ...fields };
}
