fullnameOverride: cert-manager
crds:
  enabled: true
resources:
  requests: {cpu: 50m, memory: 96Mi}
webhook:
  resources:
    requests: {cpu: 50m, memory: 48Mi}
cainjector:
  # It caches every CRD, and this stack has large ones.
  resources:
    requests: {cpu: 50m, memory: 256Mi}
