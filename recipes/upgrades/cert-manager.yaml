apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: cert-manager
kubernetes:
  - {versions: ">=1.17.0 <1.19.0", min: "1.29", max: "1.33"}
  - {versions: ">=1.19.0 <1.20.0", min: "1.31", max: "1.35"}
  - {versions: ">=1.20.0 <1.21.0", min: "1.32", max: "1.35"}
  - versions: ">=1.21.0 <1.22.0"
    min: "1.33"
    max: "1.36"
    references:
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/README.md
guards:
  - &crds-leave
    path: crds.enabled
    default: false
    to: [false]
    when: {values: [{value: installCRDs, notIn: [true]}]}
    verdict: manual
    summary: >-
      The CRDs leave the release. If they are deleted, every Certificate, Issuer and ClusterIssuer is deleted with them.
    requires:
      - description: The Certificate CRD is annotated to be kept, or there is no Certificate to lose.
        crd: &certificates certificates.cert-manager.io
        field: metadata.annotations["helm.sh/resource-policy"]
        in: [keep]
        unless:
          - {crd: *certificates, field: 'metadata.annotations["argocd.argoproj.io/sync-options"]', matches: Prune=false}
          - {group: cert-manager.io, kind: Certificate, absent: true}
    stepsByDeployer:
      - steps:
          - id: keep-crds
            description: >-
              Confirm that `kubectl {{kubectlContext}} get crd -l app.kubernetes.io/name=cert-manager -o yaml` shows the
              annotation `helm.sh/resource-policy: keep` on each CRD, and that something else upgrades them from now on.
            reason: Helm deletes an object that leaves a release, unless it has that annotation.
  - <<: *crds-leave
    path: installCRDs
    when: {values: [{value: crds.enabled, notIn: [true]}]}
  # With crds.keep off on either side, the annotation is missing, or is no longer meant to protect them.
  - path: crds.keep
    default: true
    from: [false]
    when: {values: [{value: crds.enabled, notIn: [true]}, {value: installCRDs, notIn: [true]}]}
    verdict: blocked
    summary: The CRDs would be deleted, and every Certificate, Issuer and ClusterIssuer with them.
    stepsByDeployer: &protect-crds
      - steps:
          - id: protect-crds
            description: First deploy with `crds.enabled` and `crds.keep` both true. Take the CRDs out in a later deploy.
  - path: crds.enabled
    default: false
    to: [false]
    when: {values: [{value: crds.keep, in: [false]}, {value: installCRDs, notIn: [true]}]}
    verdict: blocked
    summary: The CRDs would be deleted, and every Certificate, Issuer and ClusterIssuer with them.
    stepsByDeployer: *protect-crds
  - path: crds.keep
    default: true
    to: [false]
    verdict: manual
    summary: Uninstalling the release will delete the CRDs, and every Certificate with them.
    stepsByDeployer:
      - steps:
          - id: confirm-cleanup
            description: Turn `crds.keep` off only if you are about to remove cert-manager for good.
  - path: cainjector.enabled
    default: true
    to: [false]
    verdict: manual
    summary: The CA injector is removed, so the CA bundles of webhooks and CRDs are no longer renewed.
    stepsByDeployer:
      - steps:
          - id: replace-injector
            description: Provide the CA bundle of each object with a cert-manager.io/inject-ca-from annotation in another way.
            reason: cert-manager's own webhook is one of them.
# cert-manager asks for one minor version at a time, each at its latest patch, so no record spans two.
transitions:
  - from: ">=1.17.0 <1.18.0"
    to: "1.18.6"
    verdict: manual
    summary: >-
      Private keys now rotate on every renewal by default, old CertificateRequests are deleted, and
      HTTP-01 Ingress paths become Exact.
    requires:
      # ingress-nginx validates paths strictly by default from 1.12.0.
      - description: No ingress-nginx would reject the paths of HTTP-01 challenges.
        group: apps
        kind: [Deployment, DaemonSet]
        selector: &ingress-nginx app.kubernetes.io/name=ingress-nginx,app.kubernetes.io/component=controller
        where: [{field: &controller-image "spec.template.spec.containers[name=controller].image", present: true}]
        field: *controller-image
        version: "<1.12.0 || >=1.12.6 <1.13.0 || >=1.13.2"
        unless:
          - {value: config.featureGates.ACMEHTTP01IngressPathTypeExact, in: [false]}
          - {value: featureGates, matches: ACMEHTTP01IngressPathTypeExact=false}
          - {group: cert-manager.io, kind: [Issuer, ClusterIssuer], field: "spec.acme.solvers[].http01.ingress", absent: true}
          - group: ""
            kind: ConfigMap
            selector: *ingress-nginx
            where: [{field: data.strict-validate-path-type, in: ["false"]}]
            present: true
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &back-up
            id: back-up
            description: >-
              Run `kubectl {{kubectlContext}} get issuers,clusterissuers,certificates -A -o yaml >
              cert-manager-$(date +%s).yaml`.
            reason: cert-manager advises a backup before every upgrade.
          - &pin-key-rotation
            id: pin-key-rotation
            description: >-
              List the Certificates that rely on the default with `kubectl {{kubectlContext}} get certificates -A -o
              json | jq -r '.items[] | select(.spec.privateKey.rotationPolicy == null) |
              .metadata.namespace + "/" + .metadata.name'`. Set spec.privateKey.rotationPolicy to
              Never in the manifest of each one whose key must not change, such as a CA or a pinned
              key.
            reason: The default goes from Never to Always, so the next renewal replaces the key.
          - &keep-request-history
            id: keep-request-history
            description: >-
              Set spec.revisionHistoryLimit on each Certificate whose past CertificateRequests you
              need.
            reason: The default becomes 1, and the upgrade deletes the older requests.
          - &check-ingress-nginx
            id: check-ingress-nginx
            description: >-
              If ACME HTTP-01 challenges pass through ingress-nginx, run its v1.12.6, v1.13.2 or
              later, or set the cert-manager value
              config.featureGates.ACMEHTTP01IngressPathTypeExact to false.
            reason: >-
              With strict path validation, earlier ingress-nginx versions reject the challenge path.
          - id: upgrade
            description: >-
              Run `helm upgrade {{release}} {{chart}} --version {{version}} -n {{namespace}}
              --reset-then-reuse-values --wait {{helmContext}}`.
          - &check-certificates
            id: check-certificates
            description: >-
              Run `kubectl {{kubectlContext}} -n {{namespace}} rollout status deployment -l
              app.kubernetes.io/instance={{release}}`, then confirm that `kubectl {{kubectlContext}} get certificates
              -A` shows each one Ready.
            reason: >-
              Other components' webhooks depend on these certificates, so go no further until they
              are.
      - deployers: [helmfile]
        steps:
          - *back-up
          - *pin-key-rotation
          - *keep-request-history
          - *check-ingress-nginx
          - id: upgrade
            description: >-
              Set the cert-manager release's version to {{version}} and run
              `helmfile {{helmContext}} -l name={{release}} sync`.
          - *check-certificates
      - deployers: [argocd, argocd-helm]
        steps:
          - *back-up
          - *pin-key-rotation
          - *keep-request-history
          - *check-ingress-nginx
          - id: upgrade
            description: >-
              Commit targetRevision {{version}} for the chart in cert-manager's Application, and
              wait until it is Synced and Healthy.
          - *check-certificates
      - deployers: [flux]
        steps:
          - *back-up
          - *pin-key-rotation
          - *keep-request-history
          - *check-ingress-nginx
          - id: upgrade
            description: >-
              Commit spec.chart.spec.version {{version}} in cert-manager's HelmRelease, and wait
              until it is Ready.
          - *check-certificates
    affectedResources:
      - {group: cert-manager.io, kinds: [Certificate, CertificateRequest]}
    references:
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/upgrading/upgrading-1.17-1.18.md
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/release-notes/release-notes-1.18.md
      - https://github.com/cert-manager/website/blob/master/content/docs/installation/upgrade.md

  - from: ">=1.18.0 <1.19.0"
    to: "1.19.6"
    verdict: manual
    summary: >-
      HTTP-01 solvers are validated more strictly, ACME metrics lose a label, and the edit role loses
      rights on Challenges and Orders.
    requires:
      - group: cert-manager.io
        kind: [Issuer, ClusterIssuer]
        field: spec.acme.solvers[].http01.ingress
        atMostOneOf: [class, ingressClassName, name]
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - *back-up
          - &check-solvers
            id: check-solvers
            description: >-
              In each Issuer and ClusterIssuer, leave at most one of class, ingressClassName and
              name in an http01.ingress solver.
            reason: The webhook now rejects a solver that sets several.
          - &grant-acme-access
            id: grant-acme-access
            description: >-
              If your own tooling creates Challenges or writes Orders (acme.cert-manager.io), give
              it a Role that allows this.
            reason: >-
              From v1.19.6 and v1.20.3 the aggregated edit role no longer does
              (GHSA-8rvj-mm4h-c258).
          - &update-acme-queries
            id: update-acme-queries
            description: >-
              In dashboards and alerts on certmanager_acme_client_request_count and
              certmanager_acme_client_request_duration_seconds, use the label action for path.
            reason: The path label is gone.
          - id: upgrade
            description: >-
              Run `helm upgrade {{release}} {{chart}} --version {{version}} -n {{namespace}}
              --reset-then-reuse-values --wait {{helmContext}}`.
          - *check-certificates
      - deployers: [helmfile]
        steps:
          - *back-up
          - *check-solvers
          - *grant-acme-access
          - *update-acme-queries
          - id: upgrade
            description: >-
              Set the cert-manager release's version to {{version}} and run
              `helmfile {{helmContext}} -l name={{release}} sync`.
          - *check-certificates
      - deployers: [argocd, argocd-helm]
        steps:
          - *back-up
          - *check-solvers
          - *grant-acme-access
          - *update-acme-queries
          - id: upgrade
            description: >-
              Commit targetRevision {{version}} for the chart in cert-manager's Application, and
              wait until it is Synced and Healthy.
          - *check-certificates
      - deployers: [flux]
        steps:
          - *back-up
          - *check-solvers
          - *grant-acme-access
          - *update-acme-queries
          - id: upgrade
            description: >-
              Commit spec.chart.spec.version {{version}} in cert-manager's HelmRelease, and wait
              until it is Ready.
          - *check-certificates
    affectedResources:
      - {group: cert-manager.io, kinds: [Issuer, ClusterIssuer]}
    references:
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/upgrading/upgrading-1.18-1.19.md
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/release-notes/release-notes-1.19.md

  - from: ">=1.19.0 <1.20.0"
    to: "1.20.3"
    verdict: manual
    summary: >-
      The containers run as another user and group, and the new key rotation default can no longer be
      switched off.
    requires:
      # 1.20 ignores the gate, so keys that it held would rotate.
      - {value: config.featureGates.DefaultPrivateKeyRotationPolicyAlways, notIn: [false]}
      - {value: featureGates, notMatches: DefaultPrivateKeyRotationPolicyAlways=false}
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - *back-up
          - &drop-rotation-gate
            id: drop-rotation-gate
            description: >-
              If your values set config.featureGates.DefaultPrivateKeyRotationPolicyAlways, remove
              it, after setting rotationPolicy to Never on the Certificates that need it.
            reason: The gate can no longer be disabled.
          - &allow-new-user
            id: allow-new-user
            description: >-
              If an admission policy or a mounted volume expects user 1000 or group 0 for
              cert-manager, allow 65532 for both.
            reason: The images' default user and group changed.
          - *grant-acme-access
          - id: upgrade
            description: >-
              Run `helm upgrade {{release}} {{chart}} --version {{version}} -n {{namespace}}
              --reset-then-reuse-values --wait {{helmContext}}`.
          - *check-certificates
      - deployers: [helmfile]
        steps:
          - *back-up
          - *drop-rotation-gate
          - *allow-new-user
          - *grant-acme-access
          - id: upgrade
            description: >-
              Set the cert-manager release's version to {{version}} and run
              `helmfile {{helmContext}} -l name={{release}} sync`.
          - *check-certificates
      - deployers: [argocd, argocd-helm]
        steps:
          - *back-up
          - *drop-rotation-gate
          - *allow-new-user
          - *grant-acme-access
          - id: upgrade
            description: >-
              Commit targetRevision {{version}} for the chart in cert-manager's Application, and
              wait until it is Synced and Healthy.
          - *check-certificates
      - deployers: [flux]
        steps:
          - *back-up
          - *drop-rotation-gate
          - *allow-new-user
          - *grant-acme-access
          - id: upgrade
            description: >-
              Commit spec.chart.spec.version {{version}} in cert-manager's HelmRelease, and wait
              until it is Ready.
          - *check-certificates
    affectedResources:
      - {group: cert-manager.io, kinds: [Certificate]}
    references:
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/upgrading/upgrading-1.19-1.20.md
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/release-notes/release-notes-1.20.md
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/README.md

  - from: ">=1.20.0 <1.21.0"
    to: "1.21.1"
    verdict: manual
    summary: >-
      The controller can no longer request tokens for its own ServiceAccount, three metrics values are
      removed, and the metrics port is renamed.
    requires:
      - {value: prometheus.servicemonitor.targetPort, absent: true}
      - {value: prometheus.servicemonitor.path, absent: true}
      - {value: prometheus.podmonitor.path, absent: true}
      - description: No issuer relies on the chart's Role for tokens of the controller's own ServiceAccount.
        group: cert-manager.io
        kind: [Issuer, ClusterIssuer]
        field: spec..serviceAccountRef.name
        notIn: [cert-manager]
        unless:
          - group: rbac.authorization.k8s.io
            kind: Role
            where:
              - {field: "rules[].resources[]", in: [serviceaccounts/token]}
              - {field: 'metadata.labels["app.kubernetes.io/component"]', notIn: [controller]}
            present: true
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - *back-up
          - &grant-token-requests
            id: grant-token-requests
            description: >-
              Run `kubectl {{kubectlContext}} get issuers,clusterissuers -A -o yaml | grep -A3 serviceAccountRef`. If
              an issuer names the controller's own ServiceAccount (cert-manager), add a Role and
              RoleBinding that let the controller create serviceaccounts/token for it.
            reason: >-
              The chart drops the cert-manager-tokenrequest Role, so such Vault and Route53 issuers
              would stop authenticating.
          - &drop-metrics-values
            id: drop-metrics-values
            description: >-
              Remove prometheus.servicemonitor.targetPort, prometheus.servicemonitor.path and
              prometheus.podmonitor.path from your values. In your own scrape settings, rename the
              Service port tcp-prometheus-servicemonitor to http-metrics.
            reason: The chart's schema refuses the removed values, which fails the upgrade.
          - *grant-acme-access
          - id: upgrade
            description: >-
              Run `helm upgrade {{release}} {{chart}} --version {{version}} -n {{namespace}}
              --reset-then-reuse-values --wait {{helmContext}}`.
          - *check-certificates
      - deployers: [helmfile]
        steps:
          - *back-up
          - *grant-token-requests
          - *drop-metrics-values
          - *grant-acme-access
          - id: upgrade
            description: >-
              Set the cert-manager release's version to {{version}} and run
              `helmfile {{helmContext}} -l name={{release}} sync`.
          - *check-certificates
      - deployers: [argocd, argocd-helm]
        steps:
          - *back-up
          - *grant-token-requests
          - *drop-metrics-values
          - *grant-acme-access
          - id: upgrade
            description: >-
              Commit targetRevision {{version}} for the chart in cert-manager's Application, and
              wait until it is Synced and Healthy.
          - *check-certificates
      - deployers: [flux]
        steps:
          - *back-up
          - *grant-token-requests
          - *drop-metrics-values
          - *grant-acme-access
          - id: upgrade
            description: >-
              Commit spec.chart.spec.version {{version}} in cert-manager's HelmRelease, and wait
              until it is Ready.
          - *check-certificates
    affectedResources:
      - {group: cert-manager.io, kinds: [Issuer, ClusterIssuer]}
    references:
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/upgrading/upgrading-1.20-1.21.md
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/release-notes/release-notes-1.21.md
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/README.md

  - from: "1.21.0"
    to: "1.21.1"
    verdict: safe
    summary: Bug fixes and dependency updates.
    verifiedBy: >-
      Model-labelled from the v1.21.1 release notes and a diff of both rendered charts, in which only
      image tags and version labels differ. No live upgrade was run.
    references:
      - https://github.com/cert-manager/website/blob/master/content/docs/releases/release-notes/release-notes-1.21.md
