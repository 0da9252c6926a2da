# The readiness contract, the adapter and Dynamo rely on the names that these overrides give.
fullnameOverride: kube-prometheus
grafana:
  fullnameOverride: grafana
kube-state-metrics:
  fullnameOverride: kube-state-metrics
prometheus-node-exporter:
  fullnameOverride: prometheus-node-exporter

# prometheus-operator-crds installs them, and unlike this chart it also upgrades them.
crds:
  enabled: false

prometheus:
  prometheusSpec:
    # Scrape the other components' monitors, which do not carry this release's label.
    serviceMonitorSelectorNilUsesHelmValues: false
    podMonitorSelectorNilUsesHelmValues: false
    retention: 15d
    resources:
      requests: {cpu: 250m, memory: 1Gi}
