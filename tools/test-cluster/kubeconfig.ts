import type { KeyPair } from './certificates.ts';

export const CONTEXT = 'aicr-test';

export type Credentials = { token: string } | KeyPair;

const base64 = (text: string) => Buffer.from(text).toString('base64');

export function kubeconfigText(server: string, ca: string, credentials: Credentials): string {
  const user =
    'token' in credentials
      ? credentials
      : { 'client-certificate-data': base64(credentials.cert), 'client-key-data': base64(credentials.key) };
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': CONTEXT,
    clusters: [{ name: CONTEXT, cluster: { server, 'certificate-authority-data': base64(ca) } }],
    users: [{ name: CONTEXT, user }],
    contexts: [{ name: CONTEXT, context: { cluster: CONTEXT, user: CONTEXT } }],
  };
  return JSON.stringify(config, null, 2);
}
