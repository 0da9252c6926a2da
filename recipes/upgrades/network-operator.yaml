apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: network-operator
# NVIDIA supports upgrades only to the next YY.M release, so each record spans one.
transitions:
  - from: ">=25.1.0 <25.4.0"
    to: "25.4.0"
    verdict: manual
    summary: The NicClusterPolicy CRD gains optional sections, and Whereabouts is deprecated.
    precondition: &policy-ready Any NicClusterPolicy is ready.
    requires: &requires-ready
      - {group: mellanox.com, kind: NicClusterPolicy, field: status.state, in: [ready]}
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &back-up
            id: back-up
            description: Run `kubectl get nicclusterpolicies -o yaml > nicclusterpolicies.yaml`.
            reason: Later releases drop fields from the CRD. With no policy, only the operator's own pod is replaced.
          - id: upgrade
            description: >-
              Run `helm upgrade network-operator network-operator --repo https://helm.ngc.nvidia.com/nvidia
              --version 25.4.0 -n nvidia-network-operator --reset-then-reuse-values --wait`.
            reason: &hook-updates-crds The chart's pre-upgrade hook updates the CRDs.
          - &update-policy
            id: update-policy
            description: >-
              If you have a NicClusterPolicy, set its component versions to this release's and wait until `kubectl get
              nicclusterpolicies` says ready. Do so only when RDMA workloads may be interrupted.
            reason: The chart does not update the policy, and a new DOCA driver reloads the NIC's modules on each node.
      - steps:
          - *back-up
          - id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change only the chart version, to 25.4.0,
              and sync with hooks enabled.
            reason: *hook-updates-crds
          - *update-policy
    references: &references
      - https://github.com/Mellanox/network-operator-docs/blob/07384baf4950d00841036b72c270c472b960c33d/docs/release-notes.rst
      - https://github.com/Mellanox/network-operator-docs/blob/0c0ecad430c9281c0924fa7434a88f1380ba3d7a/docs/life-cycle-management.rst
  - from: ">=25.4.0 <25.7.0"
    to: "25.7.0"
    verdict: manual
    summary: Two Spectrum-X fields leave the NicClusterPolicy CRD, and the oldest MOFED containers lose support.
    precondition: *policy-ready
    requires: *requires-ready
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &review-policy
            id: review-policy
            description: >-
              In any NicClusterPolicy, drop `spectrumXConfig` and `sriovObjNamespace` from `spec.spectrumXOperator`, and
              use a driver container of 5.7-0.1.2.0 or later.
            reason: The new CRD prunes those fields, and older drivers are unsupported.
          - id: upgrade
            description: >-
              Run `helm upgrade network-operator network-operator --repo https://helm.ngc.nvidia.com/nvidia
              --version 25.7.0 -n nvidia-network-operator --reset-then-reuse-values --wait`.
            reason: *hook-updates-crds
          - *update-policy
      - steps:
          - *review-policy
          - id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change only the chart version, to 25.7.0,
              and sync with hooks enabled.
            reason: *hook-updates-crds
          - *update-policy
    affectedResources: &policies
      - {group: mellanox.com, kinds: [NicClusterPolicy]}
    references: *references
  - from: ">=25.7.0 <25.10.0"
    to: "25.10.0"
    verdict: manual
    summary: Whereabouts and the NIC Configuration Operator subchart are removed.
    precondition: Any NicClusterPolicy is ready, and no network gets its addresses from the operator's Whereabouts.
    requires: *requires-ready
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &leave-whereabouts
            id: leave-whereabouts
            description: >-
              If `kubectl get network-attachment-definitions -A -o yaml` mentions whereabouts, move those networks to
              NV-IPAM (`spec.nvIpam`), then drop `spec.secondaryNetwork.ipamPlugin` from the NicClusterPolicy.
            reason: The operator no longer deploys Whereabouts, and the field leaves the CRD.
          - &move-nic-configuration
            id: move-nic-configuration
            description: >-
              If your values set `nicConfigurationOperator.enabled`, deploy that operator through the NicClusterPolicy's
              `spec.nicConfigurationOperator` instead.
            reason: The subchart is gone, so the upgrade would remove it.
          - id: upgrade
            description: >-
              Run `helm upgrade network-operator network-operator --repo https://helm.ngc.nvidia.com/nvidia
              --version 25.10.0 -n nvidia-network-operator --reset-then-reuse-values --wait`.
            reason: *hook-updates-crds
          - *update-policy
      - steps:
          - *leave-whereabouts
          - *move-nic-configuration
          - id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change only the chart version, to 25.10.0,
              and sync with hooks enabled.
            reason: *hook-updates-crds
          - *update-policy
    affectedResources: *policies
    references: *references
  - from: ">=25.10.0 <26.1.0"
    to: ">=26.1.0 <=26.1.2"
    verdict: manual
    summary: The CRDs only gain optional fields. The DOCA driver container is validated up to kernel 6.8.0-100.
    precondition: *policy-ready
    requires: *requires-ready
    skips: ["26.1.2"]
    stepsByDeployer:
      - steps:
          - id: check-kernels
            description: If the NicClusterPolicy has `ofedDriver`, look for later kernels in `kubectl get nodes -o wide`.
            reason: They may need a newer driver container than this release names.
          - &deploy
            id: deploy
            description: Deploy network-operator from the new bundle with hooks enabled.
            reason: *hook-updates-crds
          - *update-policy
    references: *references
  - from: ">=26.1.0 <26.1.2"
    to: "26.1.2"
    verdict: manual
    summary: A patch release with new images and the same CRDs; the policy's component versions do not move by themselves.
    precondition: *policy-ready
    requires: *requires-ready
    stepsByDeployer:
      - steps: [*deploy, *update-policy]
    references:
      - https://github.com/Mellanox/network-operator/tree/v26.1.2/deployment/network-operator
