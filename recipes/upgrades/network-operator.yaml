apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: network-operator
kubernetes:
  - {versions: ">=25.1.0 <25.4.0", min: "1.27", max: "1.31"}
  - {versions: ">=25.4.0 <25.7.0", min: "1.29", max: "1.32"}
  - {versions: ">=25.7.0 <25.10.0", min: "1.29", max: "1.33"}
  - {versions: ">=25.10.0 <26.1.0", min: "1.30", max: "1.34"}
  - {versions: ">=26.1.0 <26.4.0", min: "1.31", max: "1.35"}
  # From the draft of this release's support page.
  - {versions: "26.4.0", min: "1.31", max: "1.35"}
  - versions: ">=26.4.1 <26.7.0"
    min: "1.31"
    max: "1.36"
    references:
      - &notes-26-7 https://github.com/Mellanox/network-operator-docs/blob/eaf1d505fc0f68e3807c10beffcc23f155a145be/docs/release-notes.mdx
  - versions: ">=26.7.0 <26.10.0"
    min: "1.32"
    max: "1.36"
    references:
      - https://github.com/Mellanox/network-operator-docs/blob/eaf1d505fc0f68e3807c10beffcc23f155a145be/docs/platform-support.mdx
guards:
  - path: sriovNetworkOperator.enabled
    default: false
    to: [false]
    verdict: manual
    summary: The SR-IOV Network Operator is removed, with the device plugin that offers its virtual functions.
    requires:
      # Older releases of that operator create a policy named default, which configures nothing.
      - group: sriovnetwork.openshift.io
        kind: SriovNetworkNodePolicy
        where: [{field: metadata.name, notIn: [default]}]
        absent: true
    stepsByDeployer:
      - steps:
          - id: leave-sriov
            description: >-
              Stop the pods that use SR-IOV resources, then delete each object that
              `kubectl {{kubectlContext}} get sriovnetworknodepolicies -A` lists.
            reason: Only the operator can remove the virtual functions that it made.
  - path: nfd.enabled
    default: true
    verdict: manual
    summary: This chart's copy of Node Feature Discovery is added or removed.
    stepsByDeployer:
      - steps:
          - id: keep-one-nfd
            description: Make sure that exactly one Node Feature Discovery runs in the cluster afterwards.
            reason: Without its labels the GPU and Network Operators remove their drivers, and two copies conflict.
# NVIDIA supports upgrades only to the next YY.M release, so each record spans one.
transitions:
  - from: ">=25.1.0 <25.4.0"
    to: "25.4.0"
    verdict: manual
    summary: The NicClusterPolicy CRD gains optional sections, and Whereabouts is deprecated.
    disruption: &reloads A new DOCA driver in the NicClusterPolicy interrupts RDMA on each node in turn.
    requires:
      - &policy-ready {group: mellanox.com, kind: NicClusterPolicy, field: status.state, in: [ready]}
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &back-up
            id: back-up
            description: Run `kubectl {{kubectlContext}} get nicclusterpolicies -o yaml > nicclusterpolicies.yaml`.
            reason: Later releases drop fields from the CRD. With no policy, only the operator's own pod is replaced.
          - &helm-upgrade
            id: upgrade
            description: >-
              Run `helm upgrade {{release}} {{chart}} --version {{version}} -n {{namespace}} {{helmContext}}
              --reset-then-reuse-values --wait`.
            reason: &hook-updates-crds The chart's pre-upgrade hook updates the CRDs.
          - &update-policy
            id: update-policy
            description: >-
              If you have a NicClusterPolicy, set its component versions to this release's and wait until
              `kubectl {{kubectlContext}} get nicclusterpolicies` says ready. Do so only when RDMA workloads may be
              interrupted.
            reason: The chart does not update the policy, and a new DOCA driver reloads the NIC's modules on each node.
      - steps:
          - *back-up
          - &sync
            id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change only the chart version, to
              {{version}}, and sync with hooks enabled.
            reason: *hook-updates-crds
          - *update-policy
    references: &references
      - https://github.com/Mellanox/network-operator-docs/blob/07384baf4950d00841036b72c270c472b960c33d/docs/release-notes.rst
      - https://github.com/Mellanox/network-operator-docs/blob/0c0ecad430c9281c0924fa7434a88f1380ba3d7a/docs/life-cycle-management.rst
  - from: ">=25.4.0 <25.7.0"
    to: "25.7.0"
    verdict: manual
    summary: Two Spectrum-X fields leave the NicClusterPolicy CRD, and the oldest MOFED containers lose support.
    disruption: *reloads
    requires:
      - *policy-ready
      - group: mellanox.com
        kind: NicClusterPolicy
        field: [spec.spectrumXOperator.spectrumXConfig, spec.spectrumXOperator.sriovObjNamespace]
        absent: true
      - description: The driver container is 5.7 or later.
        group: mellanox.com
        kind: NicClusterPolicy
        field: spec.ofedDriver.version
        notMatches: ^(4\.|5\.[0-6]-)
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &review-policy
            id: review-policy
            description: >-
              In any NicClusterPolicy, drop `spectrumXConfig` and `sriovObjNamespace` from `spec.spectrumXOperator`, and
              use a driver container of 5.7-0.1.2.0 or later.
            reason: The new CRD prunes those fields, and older drivers are unsupported.
          - *helm-upgrade
          - *update-policy
      - steps: [*review-policy, *sync, *update-policy]
    affectedResources: &policies
      - {group: mellanox.com, kinds: [NicClusterPolicy]}
    references: *references
  - from: ">=25.7.0 <25.10.0"
    to: "25.10.0"
    verdict: manual
    summary: Whereabouts and the NIC Configuration Operator subchart are removed.
    disruption: *reloads
    requires:
      - *policy-ready
      - {group: mellanox.com, kind: NicClusterPolicy, field: spec.secondaryNetwork.ipamPlugin.image, absent: true}
      - {value: nicConfigurationOperator.enabled, notIn: [true]}
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &leave-whereabouts
            id: leave-whereabouts
            description: >-
              If `kubectl {{kubectlContext}} get network-attachment-definitions -A -o yaml` mentions whereabouts, move
              those networks to NV-IPAM (`spec.nvIpam`), then drop `spec.secondaryNetwork.ipamPlugin` from the
              NicClusterPolicy.
            reason: The operator no longer deploys Whereabouts, and the field leaves the CRD.
          - &move-nic-configuration
            id: move-nic-configuration
            description: >-
              If your values set `nicConfigurationOperator.enabled`, deploy that operator through the NicClusterPolicy's
              `spec.nicConfigurationOperator` instead.
            reason: The subchart is gone, so the upgrade would remove it.
          - *helm-upgrade
          - *update-policy
      - steps: [*leave-whereabouts, *move-nic-configuration, *sync, *update-policy]
    affectedResources: *policies
    references: *references
  - from: ">=25.10.0 <26.1.0"
    to: ">=26.1.0 <=26.1.2"
    verdict: manual
    summary: The CRDs only gain optional fields. The DOCA driver container is validated up to kernel 6.8.0-100.
    disruption: *reloads
    requires: [*policy-ready]
    skips: ["26.1.2"]
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &check-kernels
            id: check-kernels
            description: >-
              If the NicClusterPolicy has `ofedDriver`, look for later kernels in
              `kubectl {{kubectlContext}} get nodes -o wide`.
            reason: They may need a newer driver container than this release names.
          - *helm-upgrade
          - *update-policy
      - steps: [*check-kernels, *sync, *update-policy]
    references: *references
  - from: ">=26.1.0 <26.1.2"
    to: "26.1.2"
    verdict: manual
    summary: A patch release with new images and the same CRDs; the policy's component versions do not move by themselves.
    disruption: *reloads
    requires: [*policy-ready]
    stepsByDeployer:
      - {deployers: [helm], steps: [*helm-upgrade, *update-policy]}
      - steps: [*sync, *update-policy]
    references:
      - https://github.com/Mellanox/network-operator/tree/v26.1.2/deployment/network-operator
  - from: ">=26.1.0 <26.4.0"
    to: "26.4.1"
    verdict: manual
    summary: The NicNodePolicy CRD is added, and the operator asks for node maintenance under a new name.
    disruption: *reloads
    requires:
      - *policy-ready
      - description: No upgrade of the DOCA driver is under way.
        group: ""
        kind: Node
        selector: nvidia.com/ofed-driver-upgrade-state
        field: metadata.labels["nvidia.com/ofed-driver-upgrade-state"]
        in: [upgrade-done, ""]
        unless: [{value: operator.maintenanceOperator.useRequestor, notIn: [true]}]
    skips: ["26.1.2"]
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &finish-maintenance
            id: finish-maintenance
            when: {values: [{value: operator.maintenanceOperator.useRequestor, in: [true]}]}
            description: >-
              Let any DOCA driver upgrade finish first: `kubectl {{kubectlContext}} get nodes -L
              nvidia.com/ofed-driver-upgrade-state` must show upgrade-done, or nothing, for each node.
            reason: >-
              The default of `operator.maintenanceOperator.requestorID` changes, and the operator finds its own
              NodeMaintenance objects by that name.
          - *helm-upgrade
          - *update-policy
      - steps: [*finish-maintenance, *sync, *update-policy]
    references:
      - *notes-26-7
      - https://github.com/Mellanox/network-operator/tree/v26.4.1/deployment/network-operator
  - from: ">=26.4.0 <26.7.0"
    to: "26.7.0"
    verdict: manual
    summary: >-
      Spectrum-X and raw NIC settings take new forms, and the operator's pod gets the priority class
      system-node-critical.
    disruption: *reloads
    requires:
      - *policy-ready
      - description: No rawNvConfig names a range such as NAME[0..3].
        group: configuration.net.nvidia.com
        kind: NicConfigurationTemplate
        field: spec.template.rawNvConfig[].name
        notMatches: \[\d+\.\.\d+\]
      - description: No rawNvConfig has more than 128 entries.
        group: configuration.net.nvidia.com
        kind: NicConfigurationTemplate
        field: spec.template.rawNvConfig[128]
        absent: true
    skips: ["26.4.1"]
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &allow-priority
            id: allow-priority
            description: >-
              If the cluster limits system priority classes by quota, as GKE does, allow system-node-critical in
              {{namespace}}, or set `operator.priorityClassName` to "".
            reason: The API server otherwise refuses the operator's new pod.
          - &prepare-spectrum-x
            id: prepare-spectrum-x
            description: >-
              If you use Spectrum-X, create the profile ConfigMap that `spectrumXOptimized.version` is to name, and
              make sure that Open vSwitch on the nodes is built with DOCA.
            reason: The profiles are no longer built in, and the OVS interfaces change from the type dpdk to doca.
          - &rewrite-nv-config
            id: rewrite-nv-config
            description: >-
              If a NIC configuration has `rawNvConfig`, write out each range such as NAME[0..3] as single entries, 128
              at most. Replace `pciPerformanceOptimized.maxAccOutRead` with an entry for MAX_ACC_OUT_READ.
            reason: Ranges and longer lists are refused, and that field is deprecated.
          - *helm-upgrade
          - *update-policy
      - steps: [*allow-priority, *prepare-spectrum-x, *rewrite-nv-config, *sync, *update-policy]
    references:
      - *notes-26-7
      - https://github.com/Mellanox/network-operator/tree/v26.7.0-rc.2/deployment/network-operator
