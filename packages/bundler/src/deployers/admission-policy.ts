import { toYamlStream, type Values } from '@aicr/schema';

/** A ValidatingAdmissionPolicy, and the binding that enforces it. */
export function admissionPolicy(name: string, spec: Values): string {
  const header = (kind: string) => ({ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name } });
  return toYamlStream([
    { ...header('ValidatingAdmissionPolicy'), spec: { failurePolicy: 'Fail', ...spec } },
    { ...header('ValidatingAdmissionPolicyBinding'), spec: { policyName: name, validationActions: ['Deny'] } },
  ]);
}

/** The CEL expression for an annotation of `object` or `oldObject`, which is empty if it is unset. */
export const annotation = (object: string, key: string) => `${object}.metadata.?annotations[?'${key}'].orValue('')`;
