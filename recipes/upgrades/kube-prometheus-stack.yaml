apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: kube-prometheus-stack
kubernetes:
  - {versions: ">=81.2.2 <89.0.0", min: "1.25"}
guards:
  - path: prometheusOperator.enabled
    default: true
    to: [false]
    verdict: manual
    summary: The Prometheus Operator is removed.
    stepsByDeployer:
      - steps:
          - id: keep-an-operator
            description: Run another Prometheus Operator first.
            reason: Prometheus would keep running, but learn of no new monitor or rule.
  - path: prometheus.enabled
    default: true
    to: [false]
    verdict: manual
    summary: Prometheus is removed, and with it the metrics that autoscalers read.
    stepsByDeployer:
      - steps:
          - id: move-consumers
            description: Point prometheus-adapter and any other reader at another Prometheus first.
  - path: prometheus.prometheusSpec.storageSpec
    verdict: manual
    summary: Prometheus restarts with other storage, and may lose its history.
    stepsByDeployer:
      - steps:
          - id: move-storage
            description: >-
              Back up the history that you need. To resize or change the class of an existing volume, edit or delete its
              PersistentVolumeClaim yourself.
            reason: The operator recreates the StatefulSet, but does not change a claim that exists.
# The chart's major versions ask only for the matching CRDs, so one record spans them all.
# prometheus-operator-crds is an added component in this move and shows no steps, so they are here.
transitions:
  - from: ">=81.2.2 <88.5.3"
    to: ">=88.5.3 <=88.6.5"
    skips: ["88.6.5"]
    verdict: manual
    summary: >-
      The CRDs move to the prometheus-operator-crds release at operator v0.93.1, Grafana goes to 13,
      and Prometheus and node-exporter use distroless images.
    disruption: Prometheus and Grafana restart, and lose any data that is not on a volume.
    requires:
      - {value: kube-state-metrics.networkPolicy.flavor, notIn: [cilium]}
      - {component: prometheus-operator-crds, version: ">=31.0.0"}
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
    reversible: false
    reversibleNotes: >-
      Grafana 13 migrates dashboards and folders to new tables on its first start. Going back to
      Grafana 12 with a persistent database needs a backup from before the upgrade.
    stepsByDeployer:
      - deployers: [helm, helmfile, flux]
        steps:
          - &save-state
            id: save-state
            description: >-
              Export the dashboards that were made in Grafana's UI, or back up its database if it has
              a volume. Run `kubectl {{kubectlContext}} -n {{namespace}} get pvc`: if Prometheus has no claim there, its
              history will be lost.
            reason: Every pod restarts, and an emptyDir does not outlive its pod.
          - &prepare-grafana
            id: prepare-grafana
            description: >-
              Coming from chart 83 or earlier, update your Grafana plugins, replace the image renderer
              plugin with the renderer service, and make API clients name data sources by uid.
            reason: Grafana 13 moves to React 19, drops that plugin and disables the numeric-id API.
          - &check-values
            id: check-values
            description: >-
              If you mirror images, copy those that `aicr mirror list` names, which are now distroless.
              If you had kube-state-metrics.networkPolicy.flavor set to cilium, supply
              that policy yourself.
            reason: >-
              Chart 85 changed the default images, and the subchart no longer renders a
              CiliumNetworkPolicy.
          - &check-scraping
            id: check-scraping
            description: >-
              Run `kubectl {{kubectlContext}} get podmonitors -A`, since Prometheus will now scrape all of them. If its
              history must exceed 42 GiB, raise the value prometheus.prometheusSpec.retentionSize.
            reason: >-
              The built-in values no longer select PodMonitors by their release label, and drop the
              oldest data before the volume fills.
          - &check-objects
            id: check-objects
            description: >-
              In your monitoring.coreos.com manifests, start each remote-write, remote-read and OAuth2
              token URL with http:// or https://, use no negative limit, and give a ScrapeConfig only
              one of basicAuth, authorization and oauth2.
            reason: Operator v0.90 to v0.93 added these validations.
          - id: adopt-crds
            description: >-
              Run `for crd in $(kubectl {{kubectlContext}} get crd -o name | grep '\.monitoring\.coreos\.com$'); do
              kubectl {{kubectlContext}} label --overwrite $crd app.kubernetes.io/managed-by=Helm; kubectl
              {{kubectlContext}} annotate --overwrite $crd meta.helm.sh/release-name=prometheus-operator-crds
              meta.helm.sh/release-namespace=monitoring; done`. Do not delete the CRDs.
            reason: >-
              Helm refuses to install prometheus-operator-crds over CRDs that it does not own, and
              deleting them would delete every Prometheus, ServiceMonitor and rule.
          - id: apply-crds
            description: >-
              Run `helm template prometheus-operator-crds --version 31.0.1 --repo
              https://prometheus-community.github.io/helm-charts | kubectl {{kubectlContext}} apply --server-side
              --force-conflicts --field-manager=helm -f -`.
            reason: If kubectl ever applied these CRDs, Helm 4 otherwise fails on a field conflict.
          - &upgrade
            id: upgrade
            description: >-
              Deploy prometheus-operator-crds and then kube-prometheus-stack from the new bundle. Run
              `kubectl {{kubectlContext}} -n {{namespace}} wait prometheus,alertmanager --all --for=condition=Available
              --timeout=10m`.
      - deployers: [argocd, argocd-helm]
        steps:
          - *save-state
          - *prepare-grafana
          - *check-values
          - *check-scraping
          - *check-objects
          - id: protect-crds
            description: >-
              Run `kubectl {{kubectlContext}} get crd -o name | grep '\.monitoring\.coreos\.com$' | xargs -I{} kubectl
              {{kubectlContext}} annotate --overwrite {} argocd.argoproj.io/sync-options=Prune=false,Delete=false`.
            reason: >-
              The CRDs leave this Application, and pruning them would delete every Prometheus,
              ServiceMonitor and rule.
          - id: fix-grafana-password
            description: >-
              Put Grafana's admin-user and admin-password in a Secret of your own in monitoring, and
              name it in the value grafana.admin.existingSecret.
            reason: >-
              The bundle sets no password. Argo CD cannot look up the present one, so each render
              would generate another.
          - *upgrade
    affectedResources:
      - group: monitoring.coreos.com
        kinds: [Prometheus, PrometheusAgent, AlertmanagerConfig, ScrapeConfig]
    affectedComponents: [prometheus-operator-crds]
    references:
      - https://github.com/prometheus-community/helm-charts/blob/kube-prometheus-stack-88.5.3/charts/kube-prometheus-stack/UPGRADE.md
      - https://github.com/prometheus-operator/prometheus-operator/blob/main/CHANGELOG.md
      - https://github.com/grafana/grafana/blob/main/docs/sources/upgrade-guide/upgrade-v13.0/index.md
  # Written from the notes of some of these releases and Go AICR's upgrade to 88.6.5. That chart could not be read.
  - from: ">=88.5.3 <88.6.5"
    to: "88.6.5"
    verdict: manual
    summary: Grafana and other subcharts get minor updates, and the operator and its CRDs stay at v0.93.1.
    disruption: Prometheus and Grafana may restart, and lose any data that is not on a volume.
    stepsByDeployer:
      - steps: [*save-state, *upgrade]
    references:
      - https://github.com/prometheus-community/helm-charts/releases/tag/kube-prometheus-stack-88.6.0
      - https://github.com/NVIDIA/aicr/blob/46c4ddedb7af2247b34219a229c73e004c10a05a/recipes/components/prometheus-operator-crds/upgrades.yaml
