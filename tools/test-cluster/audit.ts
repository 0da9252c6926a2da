import { readFileSync, statSync } from 'node:fs';

/** The user of the harness's own requests, the controllers and the stand-in kubelet. */
export const HARNESS_USER = 'test-harness';

// Only RequestReceived is logged: it is written before the answer is sent, so a finished client is fully counted.
export const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['ResponseStarted', 'ResponseComplete'],
  rules: [{ level: 'None', users: [HARNESS_USER, 'system:apiserver'] }, { level: 'Metadata' }],
};

export interface AuditedRequest {
  /** As RBAC names it: get, list, watch, create, patch, ... */
  verb: string;
  requestURI: string;
  userAgent: string;
  user: { username: string };
  objectRef?: { resource: string; namespace?: string; name?: string; subresource?: string };
}

export async function requestsDuring(auditLog: string, action: () => unknown): Promise<AuditedRequest[]> {
  const start = statSync(auditLog).size;
  await action();
  const lines = readFileSync(auditLog).subarray(start).toString().split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}
