apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: gpu-operator
kubernetes:
  - {versions: ">=24.9.0 <25.3.0", min: "1.24", max: "1.31"}
  - {versions: ">=25.3.0 <25.10.0", min: "1.29", max: "1.33"}
  - {versions: ">=25.10.0 <26.3.0", min: "1.30", max: "1.35"}
  - {versions: ">=26.3.0 <26.7.0", min: "1.32", max: "1.36"}
  - versions: ">=26.7.0 <26.8.0"
    min: "1.33"
    max: "1.37"
    references:
      - https://github.com/NVIDIA/cloud-native-docs/blob/gpu-operator-v26.7-1/gpu-operator/platform-support.rst
      - https://github.com/NVIDIA/cloud-native-docs/pull/488
guards:
  - &driver-setting
    path: driver.version
    when: {values: [{value: driver.enabled, notIn: [false]}]}
    verdict: manual
    summary: The GPU driver changes, and the operator installs it again on each GPU node.
    disruption: The operator evicts the GPU pods of each node in turn, to restart its driver.
    stepsByDeployer:
      - steps:
          - id: check-driver
            description: >-
              Confirm that the new driver and its settings support your GPUs, kernel and CUDA versions, and GPUDirect if
              you use it.
            reason: >-
              On GB200 and GB300 in EKS, the 595 driver breaks EFA, and so does dropping `driver.kernelModuleConfig`.
          - &finish-gpu-jobs
            id: finish-gpu-jobs
            description: Checkpoint or finish long GPU jobs before you deploy.
          - id: wait-for-drivers
            description: >-
              Once you have deployed, wait until `kubectl {{kubectlContext}} get nodes -l nvidia.com/gpu.present -L
              nvidia.com/gpu-driver-upgrade-state` says upgrade-done for every node, then run a GPU job.
            reason: The ClusterPolicy can read ready while nodes still wait for their driver restart.
  - {<<: *driver-setting, path: driver.repository, default: nvcr.io/nvidia}
  - {<<: *driver-setting, path: driver.image, default: driver}
  - {<<: *driver-setting, path: driver.kernelModuleType, default: auto}
  - {<<: *driver-setting, path: driver.useOpenKernelModules, default: false}
  - {<<: *driver-setting, path: driver.usePrecompiled, default: false}
  - {<<: *driver-setting, path: driver.kernelModuleConfig.name, default: ""}
  - {<<: *driver-setting, path: driver.env}
  - {<<: *driver-setting, path: driver.args}
  - {<<: *driver-setting, path: driver.manager.version}
  - {<<: *driver-setting, path: driver.manager.env}
  - {<<: *driver-setting, path: driver.nvidiaDriverCRD.deployDefaultCR, default: true}
  - {<<: *driver-setting, path: driver.nvidiaDriverCRD.nodeSelector}
  - {<<: *driver-setting, path: driver.rdma.enabled, default: false}
  - {<<: *driver-setting, path: driver.rdma.useHostMofed, default: false}
  - {<<: *driver-setting, path: driver.nvidiaDriverCRD.enabled, default: false}
  - {<<: *driver-setting, path: gds.enabled, default: false}
  - {<<: *driver-setting, path: gdrcopy.enabled, default: false}
  - path: driver.enabled
    default: true
    verdict: manual
    summary: The operator starts or stops managing the GPU driver.
    disruption: GPU pods lose their driver while it is replaced.
    stepsByDeployer:
      - steps:
          - id: one-driver
            description: >-
              Make sure that each GPU node ends with exactly one driver, from the operator or from its image. To change
              that, replace the nodes. To keep it as it is, resolve the recipe with the `--os` and `--profile gpuStack=`
              that describe your nodes.
          - *finish-gpu-jobs
  - &gpu-stack
    path: toolkit.enabled
    default: true
    to: [false]
    verdict: manual
    summary: An operand that GPU pods depend on is removed.
    stepsByDeployer:
      - steps:
          - id: replace-operand
            description: >-
              Make sure that the node image or another release provides what is removed, and run a GPU job afterwards.
              To keep it, resolve the recipe with the `--os` and `--profile gpuStack=` that describe your nodes.
            reason: Without a container toolkit and a device plugin, no new pod can use a GPU.
  - {<<: *gpu-stack, path: devicePlugin.enabled}
  - {<<: *gpu-stack, path: clusterPolicy.deployCR}
  - path: toolkit.enabled
    default: true
    to: [true]
    verdict: manual
    summary: The toolkit rewrites containerd's configuration on each GPU node.
    disruption: containerd restarts on each GPU node.
    requires:
      # With containerd 2.3 it depends on the version of the node's configuration file, which the API does not show.
      - &gke-runtime
        description: On GKE 1.33 or later, the toolkit reads containerd's configuration from its file.
        group: ""
        kind: Node
        selector: nvidia.com/gpu.present=true,cloud.google.com/gke-nodepool
        field: status.nodeInfo.kubeletVersion
        version: <1.33.0
        unless:
          - {value: toolkit.enabled, in: [false]}
          - {value: "toolkit.env[name=RUNTIME_CONFIG_SOURCE].value", matches: ^file}
          - {value: cdi.nriPluginEnabled, in: [true]}
          - {component: gpu-operator, version: <25.10.0}
    stepsByDeployer:
      - steps:
          - &runtime-config
            id: set-runtime-config-source
            when: {values: [{value: toolkit.enabled, notIn: [false]}]}
            description: >-
              On AKS, on GKE 1.33 or later, and on any node with containerd 2.3, make sure that `toolkit.env` has
              RUNTIME_CONFIG_SOURCE=file.
            reason: The toolkit otherwise writes a configuration that stops containerd, or keeps pods from starting.
  - path: toolkit.env
    when: {values: [{value: toolkit.enabled, notIn: [false]}]}
    verdict: manual
    summary: The toolkit rewrites containerd's configuration on each GPU node.
    disruption: containerd restarts on each GPU node.
    requires: [*gke-runtime]
    stepsByDeployer:
      - steps: [*runtime-config]
  - &allocator
    path: devicePlugin.enabled
    default: true
    to: [true]
    verdict: manual
    summary: The operator starts to run a device plugin.
    stepsByDeployer:
      - steps:
          - id: keep-one-allocator
            description: Make sure that neither the cloud's own device plugin nor the DRA driver hands out the same GPUs.
            reason: Each keeps its own count, so one GPU could go to two pods.
  - <<: *allocator
    path: gpuCluster.deployCR
    default: false
    summary: The operator starts to run a DRA driver that hands out GPUs.
  - {<<: *gpu-stack, path: gpuCluster.deployCR, default: false}
  - &injection
    path: cdi.enabled
    default: true
    verdict: manual
    summary: GPUs and their driver files reach containers in another way, or from another place.
    stepsByDeployer:
      - steps:
          - id: test-injection
            description: >-
              Confirm that the nodes' container runtime and driver suit the new setting. Afterwards, run one pod that
              asks for a GPU and one that sets NVIDIA_VISIBLE_DEVICES, if you have such pods.
            reason: Running pods keep their GPUs, so a mistake shows only when the next one starts.
  - {<<: *injection, path: cdi.nriPluginEnabled, default: false}
  - {<<: *injection, path: hostPaths.driverInstallDir, default: /run/nvidia/driver}
  - {<<: *injection, path: toolkit.installDir, default: /usr/local/nvidia}
  - &sandbox
    path: sandboxWorkloads.defaultWorkload
    default: container
    when: {values: [{value: sandboxWorkloads.enabled, in: [true]}]}
    verdict: manual
    summary: Nodes with no nvidia.com/gpu.workload.config label switch between serving containers and virtual machines.
    disruption: Those nodes get another driver, and whatever uses their GPUs stops.
    stepsByDeployer:
      - steps:
          - id: label-nodes
            description: Set nvidia.com/gpu.workload.config on each node that should stay as it is.
          - *finish-gpu-jobs
  - <<: *sandbox
    path: sandboxWorkloads.enabled
    default: false
    when: {values: [{value: sandboxWorkloads.defaultWorkload, in: [vm-passthrough, vm-vgpu]}]}
  - path: operator.upgradeCRD
    default: true
    to: [false]
    verdict: manual
    summary: The chart stops updating its CRDs.
    stepsByDeployer:
      - steps:
          - id: own-crds
            description: Make sure that your deployer applies the chart's CRDs before each upgrade.
            reason: An old CRD drops or rejects the fields that a new ClusterPolicy has.
  - path: operator.runtimeClass
    default: nvidia
    verdict: manual
    summary: The operator's pods, and its RuntimeClass, name another container runtime.
    stepsByDeployer:
      - steps:
          - id: match-runtime
            description: >-
              Confirm that containerd has a runtime of this name. The operator's toolkit adds nvidia, and AKS node
              images have nvidia-container-runtime.
            reason: The operator's pods cannot start without it.
  - &operand
    path: gfd.enabled
    default: true
    to: [false]
    verdict: manual
    summary: An operand is removed from every GPU node.
    stepsByDeployer:
      - steps:
          - id: check-dependents
            description: Confirm that no node selector, alert, autoscaler or health monitor relies on it.
  - {<<: *operand, path: dcgmExporter.enabled}
  - {<<: *operand, path: dcgm.enabled, default: false}
  - {<<: *operand, path: migManager.enabled}
  - path: nfd.enabled
    default: true
    verdict: manual
    summary: This chart's copy of Node Feature Discovery is added or removed.
    requires:
      - description: This chart's copy of Node Feature Discovery is off, if nfd is a release of its own.
        value: nfd.enabled
        in: [false]
        unless: [{component: nfd, absent: true}]
    stepsByDeployer:
      - steps:
          - id: one-nfd
            description: Make sure that exactly one Node Feature Discovery runs in the cluster afterwards.
            reason: The operator removes a node's driver when its NFD labels go, and two copies can share object names.
  - path: operator.cleanupCRD
    default: false
    to: [true]
    verdict: manual
    summary: Uninstalling the release will delete the operator's CRDs, with the ClusterPolicy and every NVIDIADriver.
    stepsByDeployer:
      - steps:
          - id: confirm-cleanup
            description: Turn this on only if you are about to remove the operator for good.
  - &partitioning
    path: devicePlugin.config.data
    verdict: manual
    summary: MIG or GPU sharing changes, and with it the GPU resources that nodes offer.
    disruption: A new MIG layout stops the GPU pods on each node that it applies to.
    stepsByDeployer:
      - steps:
          - id: check-requests
            description: Confirm that your pods and quotas ask for resource names and amounts that nodes will still offer.
          - *finish-gpu-jobs
  - {<<: *partitioning, path: migManager.config.default, default: all-disabled}
  - {<<: *partitioning, path: migManager.config.create, default: false}
  - {<<: *partitioning, path: migManager.config.name, default: ""}
  - {<<: *partitioning, path: migManager.config.data}
  - {<<: *partitioning, path: devicePlugin.config.create, default: false}
  - {<<: *partitioning, path: devicePlugin.config.name, default: ""}
  - {<<: *partitioning, path: mig.strategy, default: single}
  - {<<: *partitioning, path: devicePlugin.config.default, default: ""}
# NVIDIA supports upgrades only to the next YY.M release, so each record spans one.
transitions:
  - from: ">=25.3.0 <25.10.0"
    to: "25.10.1"
    verdict: manual
    summary: CDI becomes the default way to inject GPUs, and the container runtime is configured through drop-in files.
    disruption: &evicts Where the operator manages the driver, it evicts the GPU pods of each node in turn.
    precondition: &evictable The owners of your GPU workloads can afford to have them evicted, node by node.
    requires: &requires-ready
      - &policy-ready {group: nvidia.com, kind: ClusterPolicy, field: status.state, in: [ready]}
      - *gke-runtime
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &runtime-class
            id: set-runtime-class
            description: "Set `runtimeClassName: nvidia` on pods that reach GPUs through NVIDIA_VISIBLE_DEVICES alone."
            reason: With CDI, only GPUs that the device plugin or DRA allocated are injected by default.
          - *runtime-config
          - id: upgrade
            description: &helm-upgrade >-
              Run `helm {{helmContext}} upgrade {{release}} {{chart}} --version {{version}} -n {{namespace}}
              --reset-then-reuse-values --set operator.upgradeCRD=true --disable-openapi-validation`.
            reason: &not-25-10-0 >-
              The chart's hook updates the CRDs. v25.10.0 drops `imports` from containerd's configuration.
          - &wait-for-nodes
            id: wait-for-nodes
            description: >-
              Wait until `kubectl {{kubectlContext}} get clusterpolicy` says ready and, where the operator manages the
              driver, `kubectl {{kubectlContext}} get nodes -l nvidia.com/gpu.present -L
              nvidia.com/gpu-driver-upgrade-state` says upgrade-done for every node.
            reason: The policy can read ready while nodes still wait for their driver restart.
      - steps:
          - *runtime-class
          - *runtime-config
          - id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change gpu-operator's chart version to
              {{version}}, leave `operator.upgradeCRD` on, and sync.
            reason: *not-25-10-0
          - *wait-for-nodes
    references: &references
      - https://github.com/NVIDIA/cloud-native-docs/blob/gpu-operator-v26.7-1/gpu-operator/release-notes.rst
      - https://github.com/NVIDIA/cloud-native-docs/blob/gpu-operator-v26.7-1/gpu-operator/upgrade.rst
      - https://github.com/NVIDIA/cloud-native-docs/blob/gpu-operator-v26.7-1/gpu-operator/life-cycle-policy.rst
  # Stops at the last patch: earlier 26.3 releases have a regression that puts every RDMA device into GPU containers.
  - from: ">=25.10.0 <26.3.0"
    to: "26.3.3"
    verdict: manual
    summary: >-
      Every operand is updated and the driver pod restarts on each GPU node. NVIDIA supports no upgrade from 25.10 that
      skips 26.3.
    disruption: *evicts
    precondition: *evictable
    requires:
      - *policy-ready
      - *gke-runtime
      # The operator evicts the pods that hold such claims only from 26.7.
      - description: No pod holds a GPU through a ResourceClaim.
        group: resource.k8s.io
        kind: ResourceClaim
        where:
          - {field: "status.allocation.devices.results[].driver", in: [gpu.nvidia.com]}
          - {field: "status.reservedFor[]", present: true}
        absent: true
        unless:
          - {value: driver.enabled, in: [false]}
          - {value: driver.upgradePolicy.autoUpgrade, in: [false]}
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &plan-evictions
            id: plan-evictions
            description: >-
              Checkpoint or finish long GPU jobs. To let them end first, set
              `driver.upgradePolicy.waitForCompletion.podSelector` to their labels.
            reason: Where the operator manages the driver, it evicts a node's GPU pods to restart it, one node at a time.
          - &end-claims
            id: end-dra-claims
            when: &own-driver {values: [{value: driver.enabled, notIn: [false]}]}
            description: >-
              If nvidia-dra-driver-gpu is installed, end the pods that hold a claim in `kubectl {{kubectlContext}} get
              resourceclaims -A`. If a driver pod then cannot unload the old driver, delete the DRA kubelet plugin's pod
              on that node.
            reason: >-
              The plugin and those pods keep the driver open. The operator stops the plugin only from 26.7, and only if
              its node selector has nvidia.com/gpu.deploy.client.
          - *runtime-config
          - &review-26-3
            id: review-values
            description: >-
              If you use sandboxed workloads, set `ccManager.enabled` explicitly and move from Kata Manager to
              kata-deploy. On RHEL 8 with a preinstalled driver and MIG, set `migManager.version` to v0.12.3.
            reason: >-
              Confidential computing now defaults to on, Kata Manager is deprecated, and the newer MIG Manager needs a
              later glibc.
          - id: upgrade
            description: *helm-upgrade
            reason: >-
              This keeps your values and takes the new defaults. Helm would otherwise validate the ClusterPolicy against
              the old CRD, before the chart's hook updates it.
          - *wait-for-nodes
          - &restart-plugin
            id: restart-dra-plugin
            when: *own-driver
            description: >-
              If nvidia-dra-driver-gpu is installed, run `kubectl {{kubectlContext}} delete pods -A -l
              nvidia-dra-driver-gpu-component=kubelet-plugin`.
            reason: A plugin that ran through the change still uses the libraries of the old driver.
          - &peermem
            id: check-peermem
            when: {values: [{value: driver.rdma.enabled, in: [true]}]}
            description: >-
              If a driver pod's nvidia-peermem container keeps failing, reboot that node or
              add FORCE_REINSTALL=true to `driver.manager.env`.
            reason: A restarted driver pod now reuses the loaded modules, which that container does not expect.
      - steps:
          - *plan-evictions
          - *end-claims
          - *runtime-config
          - *review-26-3
          - id: apply-crds
            description: >-
              Run `d=$(mktemp -d) && helm pull {{chart}} --version {{version}} -d "$d" && helm show crds "$d"/*.tgz |
              kubectl {{kubectlContext}} apply --server-side --force-conflicts --field-manager=helm -f -`.
            reason: The new ClusterPolicy has fields that the old CRD rejects.
          - id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change only gpu-operator's chart version
              to {{version}}, and sync.
            reason: Your values, and a driver version set in them, stay as they are for this step.
          - *wait-for-nodes
          - *restart-plugin
          - *peermem
    references: *references
  - &to-26-7
    from: ">=26.3.0 <26.7.0"
    to: ">=26.7.0 <=26.7.1"
    skips: ["26.7.1"]
    verdict: manual
    summary: >-
      Every operand is updated, the chart gains the GPUCluster and ComputeDomain CRDs, and a new driver version evicts
      GPU pods node by node.
    disruption: *evicts
    precondition: *evictable
    requires:
      - *policy-ready
      # NVIDIA supports no move in place from a ClusterPolicy to a GPUCluster.
      - &no-gpu-cluster {value: gpuCluster.deployCR, notIn: [true]}
      - *gke-runtime
      # The support table starts at 1.8, which was never released, and the page on CDI still names 1.7.30.
      - &containerd
        description: GPU nodes run CRI-O, or containerd 1.7.30 or later. NVIDIA validates 2.0 to 2.3.
        group: ""
        kind: Node
        selector: nvidia.com/gpu.present=true
        where: [{field: status.nodeInfo.containerRuntimeVersion, matches: ^containerd}]
        field: status.nodeInfo.containerRuntimeVersion
        version: ">=1.7.30"
    stepsByDeployer:
      - steps:
          - &compare-values
            id: compare-values
            description: >-
              Compare `kubectl {{kubectlContext}} get clusterpolicies -o yaml` with the bundle's gpu-operator values,
              and carry over what you rely on with `aicr bundle --set`. Look at `driver.enabled`, `driver.version`,
              `driver.kernelModuleConfig`, `driver.manager.env`, `driver.rdma.enabled`, `operator.runtimeClass`,
              `dcgmExporter.config`, `toolkit.enabled`, `toolkit.env`, `devicePlugin.enabled` and `devicePlugin.env`.
            reason: >-
              A value that the bundle does not set returns to the chart's default. For the driver that is the 595
              branch, which breaks EFA on GB200 and GB300 in EKS; 580.173.02 is the supported 580 release.
          - &keep-one-nfd
            id: keep-one-nfd
            description: >-
              Keep Node Feature Discovery where it runs today: `nfd.enabled` must be false if it is a release of its own,
              and true if it is part of this one.
            reason: The operator removes a node's driver when its NFD labels go, and two copies can share object names.
          - *plan-evictions
          - id: protect-driver-daemonsets
            when: {values: [{value: driver.nvidiaDriverCRD.enabled, in: [true]}]}
            description: >-
              End the GPU pods on every node that an NVIDIADriver manages before you deploy, or upgrade straight to
              v26.7.3.
            reason: >-
              Before v26.7.3 the new operator can delete the driver DaemonSets of 26.3, which takes the driver from all
              those nodes at once and ignores the upgrade policy.
          - *end-claims
          - *runtime-config
          - &deploy-26-7
            id: deploy
            description: >-
              Deploy gpu-operator from the new bundle, and leave GPUCluster off. If the bundle does not update CRDs,
              first run `d=$(mktemp -d) && helm pull {{chart}} --version {{version}} -d "$d" && helm show crds
              "$d"/*.tgz | kubectl {{kubectlContext}} apply --server-side --force-conflicts --field-manager=helm -f -`.
            reason: The new ClusterPolicy needs the new CRD, and cannot coexist with a GPUCluster.
          - id: restore-computedomain-crd
            description: >-
              If nvidia-dra-driver-gpu is installed, deploy it again afterwards. With v26.7.0 under Argo CD, where both
              Applications hold the CRD, set `spec.numNodes` on every ComputeDomain.
            reason: The v26.7.0 chart has an old ComputeDomain CRD, in which that field is required.
          - *wait-for-nodes
          - *restart-plugin
    affectedResources:
      - {group: nvidia.com, kinds: [NVIDIADriver]}
    affectedComponents: [nvidia-dra-driver-gpu]
    references:
      - &notes-26-7 https://github.com/NVIDIA/cloud-native-docs/blob/02287252824f495b8498794499c707d2d272096e/gpu-operator/release-notes.rst
      - https://github.com/NVIDIA/cloud-native-docs/blob/gpu-operator-v26.7-1/gpu-operator/upgrade.rst
      - https://github.com/NVIDIA/cloud-native-docs/blob/gpu-operator-v26.7-1/gpu-operator/life-cycle-policy.rst
  # Written from the release notes and NVIDIA's report of the same upgrade on EKS. The v26.7.1 chart could not be read.
  - &within-26-7
    from: "26.7.0"
    to: "26.7.1"
    verdict: manual
    summary: >-
      The toolkit, the device plugin and DCGM get patch releases, a ComputeDomain may omit numNodes, and a new driver
      manager image restarts the driver pod on each GPU node.
    disruption: *evicts
    precondition: *evictable
    requires: *requires-ready
    stepsByDeployer:
      - steps:
          - *plan-evictions
          - *end-claims
          - id: deploy
            description: Deploy gpu-operator from the new bundle, and then nvidia-dra-driver-gpu if you have it.
            reason: Helm does not update CRDs, and the DRA driver's release puts its own copy in place.
          - *wait-for-nodes
          - *restart-plugin
    affectedComponents: [nvidia-dra-driver-gpu]
    references:
      - *notes-26-7
      - https://github.com/NVIDIA/gpu-operator/pull/2863
      - https://github.com/NVIDIA/aicr/blob/0e1db8e8aeb914483dc159d786621d771389a062/recipes/components/gpu-operator/upgrades.yaml
  # These two are written from the release notes of 26.7.1 to 26.7.3 and of DCGM Exporter 4.9.0, without the charts.
  - <<: *to-26-7
    to: "26.7.3"
    skips: ["26.7.0", "26.7.1"]
    summary: >-
      Every operand is updated, DCGM Exporter renames its metrics, the chart gains the GPUCluster and ComputeDomain CRDs,
      and a new driver version evicts GPU pods node by node.
    requires:
      - *policy-ready
      - *no-gpu-cluster
      - *gke-runtime
      - *containerd
      - &cdi-strategy
        description: With CDI on, any DEVICE_LIST_STRATEGY includes cdi-annotations or cdi-cri.
        value: &strategy devicePlugin.env[name=DEVICE_LIST_STRATEGY].value
        matches: cdi-annotations|cdi-cri
        unless:
          - {value: *strategy, absent: true}
          - {value: cdi.enabled, in: [false]}
      - &manager-for-dra
        description: Beside the DRA driver, the driver manager is v0.12.2 or later.
        value: driver.manager.version
        version: ">=0.12.2"
        unless:
          - {value: driver.enabled, in: [false]}
          - {component: nvidia-dra-driver-gpu, absent: true}
    stepsByDeployer:
      - steps:
          - *compare-values
          - *keep-one-nfd
          - &rename-metrics
            id: rename-metrics
            when: {values: [{value: dcgmExporter.enabled, notIn: [false]}]}
            description: >-
              Deploy prometheus-adapter from the new bundle first, since its rules read both the old and the new metric
              names. Make your own dashboards, alerts and autoscalers do the same, from the list in DCGM Exporter's 4.9.0
              release notes.
            reason: >-
              23 metrics get new names, and eleven of them new units: DCGM_FI_DEV_GPU_UTIL in percent becomes
              DCGM_FI_DEV_GPU_UTIL_RATIO, and DCGM_FI_DEV_FB_USED in MiB becomes DCGM_FI_DEV_FB_USED_BYTES. An alert on an
              old name stays silent.
          - &list-strategy
            id: check-device-list-strategy
            when: {values: [{value: cdi.enabled, notIn: [false]}]}
            description: If `devicePlugin.env` sets DEVICE_LIST_STRATEGY, make sure that it includes cdi-annotations or cdi-cri.
            reason: With CDI on, the operator now refuses any other list.
          - &driver-manager
            id: set-driver-manager
            when: {values: [{value: driver.enabled, notIn: [false]}, {value: driver.manager.version, notIn: [v0.12.2]}]}
            description: >-
              If nvidia-dra-driver-gpu is installed, or nodes pass their GPUs through with vfio-pci, set
              `driver.manager.version` to v0.12.2.
            reason: NVIDIA requires that version there, and the chart's default is older.
          - *plan-evictions
          - *end-claims
          - *runtime-config
          - *deploy-26-7
          - *wait-for-nodes
          - *restart-plugin
    affectedComponents: &with-26-7-3 [nvidia-dra-driver-gpu, prometheus-adapter]
    references: &references-26-7-3
      - *notes-26-7
      - https://github.com/NVIDIA/dcgm-exporter/releases/tag/4.9.0
  - <<: *within-26-7
    from: ">=26.7.0 <26.7.3"
    to: "26.7.3"
    skips: ["26.7.1"]
    summary: >-
      DCGM Exporter renames its metrics, Node Feature Discovery moves to 0.20, and a new driver manager image restarts
      the driver pod on each GPU node.
    requires: [*policy-ready, *gke-runtime, *cdi-strategy, *manager-for-dra]
    stepsByDeployer:
      - steps:
          - *rename-metrics
          - *list-strategy
          - *driver-manager
          - *plan-evictions
          - *end-claims
          - *deploy-26-7
          - *wait-for-nodes
          - *restart-plugin
    affectedComponents: *with-26-7-3
    references: *references-26-7-3
