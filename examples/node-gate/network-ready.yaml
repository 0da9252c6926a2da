# Taints a node whose network reporter has said "not ready", or nothing at all, for a minute.
apiVersion: nodereadiness.io/v1alpha1
kind: NodeReadinessGateRule
metadata:
  name: network-ready
spec:
  conditions:
    - type: example.com/NetworkReady
      requiredStatus: "True"
      maxAge: 10m
  taint:
    key: readiness.k8s.io/network-not-ready
    effect: NoSchedule
  enforcementMode: continuous
  gracePeriod: 60s
  # Remove this once status.dryRunResults shows what you expect.
  dryRun: true
