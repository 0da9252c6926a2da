apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: prometheus-operator-crds
transitions:
  - from: ">=28.0.1 <31.0.1"
    to: "31.0.1"
    verdict: manual
    summary: The CRDs of operator v0.93.1 keep every version and field, but validate more strictly.
    stepsByDeployer:
      - steps:
          - id: upgrade-in-place
            description: >-
              Deploy this release before kube-prometheus-stack, as the bundle does. Never uninstall it
              to upgrade.
            reason: >-
              The operator needs the CRDs of its own version, and deleting them would delete every
              Prometheus, ServiceMonitor and rule.
          - id: check-manifests
            description: >-
              Run `kubectl apply --dry-run=server -f` on your own monitoring.coreos.com manifests, and
              fix those that it rejects.
            reason: >-
              Remote-read and OAuth2 token URLs must now be http or https, limits cannot be negative,
              and a ScrapeConfig takes only one of basicAuth, authorization and oauth2.
    affectedResources:
      - group: monitoring.coreos.com
        kinds: [Prometheus, PrometheusAgent, AlertmanagerConfig, ScrapeConfig]
    affectedComponents: [kube-prometheus-stack]
    references:
      - https://github.com/prometheus-operator/prometheus-operator/blob/main/CHANGELOG.md
      - https://github.com/prometheus-community/helm-charts/tree/prometheus-operator-crds-31.0.1/charts/prometheus-operator-crds
