// What the `restricted` Pod Security Standard asks of the pods that aicr prints.

export interface PodSettings {
  imagePullSecrets?: readonly string[] | undefined;
  /** Unset, the image's user applies, or the one that OpenShift assigns. */
  runAsUser?: number | undefined;
}

export const RESTRICTED_CONTAINER = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ['ALL'] },
};

/** These fields of a pod's spec. */
export function restrictedPod({ imagePullSecrets = [], runAsUser }: PodSettings) {
  return {
    ...(imagePullSecrets.length > 0 && { imagePullSecrets: imagePullSecrets.map((name) => ({ name })) }),
    securityContext: {
      runAsNonRoot: true,
      ...(runAsUser && { runAsUser }),
      seccompProfile: { type: 'RuntimeDefault' },
    },
  };
}

/** A Namespace that admits only such pods. */
export function restrictedNamespace(name: string, labels: Record<string, string>) {
  const metadata = { name, labels: { ...labels, 'pod-security.kubernetes.io/enforce': 'restricted' } };
  return { apiVersion: 'v1', kind: 'Namespace', metadata };
}
