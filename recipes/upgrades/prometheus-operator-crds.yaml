apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: prometheus-operator-crds
kubernetes:
  - {versions: ">=28.0.1 <=31.0.1", min: "1.16"}
guards:
  - path: crds.alertmanagerconfigs.enabled
    <<: &removes-crd
      default: true
      to: [false]
      verdict: manual
      summary: A CRD leaves the release. If it is deleted, so are all its objects.
      stepsByDeployer:
        - steps:
            - id: keep-crd
              description: >-
                To keep the objects, check that the CRD has the annotation helm.sh/resource-policy=keep, or under Argo
                CD argocd.argoproj.io/sync-options=Prune=false.
  - {path: crds.alertmanagers.enabled, <<: *removes-crd}
  - {path: crds.podmonitors.enabled, <<: *removes-crd}
  - {path: crds.probes.enabled, <<: *removes-crd}
  - {path: crds.prometheusagents.enabled, <<: *removes-crd}
  - {path: crds.prometheuses.enabled, <<: *removes-crd}
  - {path: crds.prometheusrules.enabled, <<: *removes-crd}
  - {path: crds.scrapeconfigs.enabled, <<: *removes-crd}
  - {path: crds.servicemonitors.enabled, <<: *removes-crd}
  - {path: crds.thanosrulers.enabled, <<: *removes-crd}
transitions:
  - from: ">=28.0.1 <31.0.1"
    to: "31.0.1"
    verdict: manual
    summary: The CRDs of operator v0.93.1 keep every version and field, but validate more strictly.
    requires:
      - description: Every remote-read and OAuth2 token URL starts with http:// or https://.
        group: monitoring.coreos.com
        kind: [Prometheus, PrometheusAgent, Alertmanager, AlertmanagerConfig, ThanosRuler, PodMonitor, ServiceMonitor,
          Probe, ScrapeConfig]
        field: ["spec.remoteRead[].url", spec..tokenUrl]
        matches: ^https?://.
      - description: No limit on scraping is negative.
        group: monitoring.coreos.com
        kind: [Prometheus, PrometheusAgent, PodMonitor, ServiceMonitor, Probe, ScrapeConfig]
        field: [spec.enforced*, spec.label*, spec.sampleLimit, spec.targetLimit, spec.keepDroppedTargets,
          spec.nativeHistogramBucketLimit]
        notMatches: ^-\d
      - {group: monitoring.coreos.com, kind: ScrapeConfig, field: spec, atMostOneOf: [basicAuth, authorization, oauth2]}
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
              Run `kubectl {{kubectlContext}} apply --dry-run=server -f` on your own monitoring.coreos.com manifests, and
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
