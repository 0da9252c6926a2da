apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: prometheus-adapter
transitions:
  - from: ">=4.14.0 <5.3.0"
    to: "5.3.0"
    verdict: safe
    summary: >-
      The adapter stays at v0.12.0; the chart drops PodSecurityPolicy and policy/v1beta1, which
      Kubernetes stopped serving in 1.25.
    verifiedBy: >-
      Model-labelled from the chart README's upgrade notes, the chart's commit log, and a diff of
      4.14.0 and 5.3.0 rendered, in which the Deployment gains revisionHistoryLimit and keeps its
      image, selector and rules. No live upgrade was run.
    references:
      - https://github.com/prometheus-community/helm-charts/blob/prometheus-adapter-5.3.0/charts/prometheus-adapter/README.md
