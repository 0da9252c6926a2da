apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: gpu-operator
# NVIDIA supports upgrades only to the next YY.M release, so each record spans one.
transitions:
  - from: ">=25.3.0 <25.10.0"
    to: "25.10.1"
    verdict: manual
    summary: CDI becomes the default way to inject GPUs, and the container runtime is configured through drop-in files.
    precondition: &policy-ready The ClusterPolicy is ready, and GPU workloads can be evicted node by node.
    requires: &requires-ready
      - {group: nvidia.com, kind: ClusterPolicy, field: status.state, in: [ready]}
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &runtime-class
            id: set-runtime-class
            description: "Set `runtimeClassName: nvidia` on pods that reach GPUs through NVIDIA_VISIBLE_DEVICES alone."
            reason: With CDI, only GPUs that the device plugin or DRA allocated are injected by default.
          - &gke-runtime
            id: gke-runtime-config
            description: On GKE 1.33 or later with the toolkit enabled, add RUNTIME_CONFIG_SOURCE=file to `toolkit.env`.
            reason: The toolkit otherwise writes a containerd configuration that keeps the operands from starting.
          - id: upgrade
            description: >-
              Run `helm upgrade gpu-operator gpu-operator --repo https://helm.ngc.nvidia.com/nvidia --version v25.10.1
              -n gpu-operator --reset-then-reuse-values --set operator.upgradeCRD=true --disable-openapi-validation`.
            reason: &not-25-10-0 >-
              The chart's hook brings the CRDs forward. v25.10.0 drops `imports` from containerd's configuration.
          - &wait-for-nodes
            id: wait-for-nodes
            description: >-
              Wait until `kubectl get clusterpolicy` says ready and, where the operator manages the driver, `kubectl get
              nodes -l nvidia.com/gpu.present -L nvidia.com/gpu-driver-upgrade-state` says upgrade-done for every node.
            reason: The policy can read ready while nodes still wait for their driver restart.
      - steps:
          - *runtime-class
          - *gke-runtime
          - id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change gpu-operator's chart version to
              v25.10.1, leave `operator.upgradeCRD` on, and sync.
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
    precondition: *policy-ready
    requires: *requires-ready
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &plan-evictions
            id: plan-evictions
            description: >-
              Checkpoint or finish long GPU jobs. To let them end first, set
              `driver.upgradePolicy.waitForCompletion.podSelector` to their labels.
            reason: Where the operator manages the driver, it evicts a node's GPU pods to restart it, one node at a time.
          - &review-26-3
            id: review-values
            description: >-
              If you use sandboxed workloads, set `ccManager.enabled` explicitly and move from Kata Manager to
              kata-deploy. On RHEL 8 with a preinstalled driver and MIG, set `migManager.version` to v0.12.3.
            reason: >-
              Confidential computing now defaults to on, Kata Manager is deprecated, and the newer MIG Manager needs a
              later glibc.
          - id: upgrade
            description: >-
              Run `helm upgrade gpu-operator gpu-operator --repo https://helm.ngc.nvidia.com/nvidia --version v26.3.3
              -n gpu-operator --reset-then-reuse-values --set operator.upgradeCRD=true --disable-openapi-validation`.
            reason: >-
              This keeps your values and takes the new defaults. Helm would otherwise validate the ClusterPolicy against
              the old CRD, before the chart's hook updates it.
          - *wait-for-nodes
          - &peermem
            id: check-peermem
            description: >-
              With `driver.rdma.enabled`, if a driver pod's nvidia-peermem container keeps failing, reboot that node or
              add FORCE_REINSTALL=true to `driver.manager.env`.
            reason: A restarted driver pod now reuses the loaded modules, which that container does not expect.
      - steps:
          - *plan-evictions
          - *review-26-3
          - id: apply-crds
            description: >-
              Run `helm show crds gpu-operator --repo https://helm.ngc.nvidia.com/nvidia --version v26.3.3 | kubectl
              apply --server-side --force-conflicts --field-manager=helm -f -`.
            reason: The new ClusterPolicy has fields that the old CRD rejects.
          - id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change only gpu-operator's chart version
              to v26.3.3, and sync.
            reason: Your values, and a driver version set in them, stay as they are for this step.
          - *wait-for-nodes
          - *peermem
    references: *references
  - from: ">=26.3.0 <26.7.0"
    to: "26.7.0"
    verdict: manual
    summary: >-
      Every operand is updated, the chart gains the GPUCluster and ComputeDomain CRDs, and a new driver version evicts
      GPU pods node by node.
    precondition: >-
      The ClusterPolicy is ready, Kubernetes is 1.33 to 1.36 with containerd 1.8 or later (or CRI-O), and GPU workloads
      can be evicted node by node.
    requires: *requires-ready
    stepsByDeployer:
      - steps:
          - id: compare-values
            description: >-
              Compare `kubectl get clusterpolicy cluster-policy -o yaml` with the bundle's gpu-operator values, and carry
              over what you rely on with `aicr bundle --set`. Look at `driver.version`, `driver.rdma.enabled`,
              `dcgmExporter.config`, `toolkit.enabled`, `toolkit.env` and `devicePlugin.env`.
            reason: >-
              A value that the bundle does not set returns to the chart's default. For the driver that is the 595 branch;
              580.173.02 is the supported 580 release.
          - id: keep-one-nfd
            description: >-
              Keep Node Feature Discovery where it runs today: `nfd.enabled` must be false if it is a release of its own,
              and true if it is part of this one.
            reason: The operator removes a node's driver when its NFD labels go, and two copies can share object names.
          - *plan-evictions
          - id: deploy
            description: >-
              Deploy gpu-operator from the new bundle, and leave GPUCluster off. If the bundle does not update CRDs, first run `helm show crds
              gpu-operator --repo https://helm.ngc.nvidia.com/nvidia --version v26.7.0 | kubectl apply --server-side
              --force-conflicts --field-manager=helm -f -`.
            reason: >-
              The new ClusterPolicy needs the new CRD, and cannot coexist with a GPUCluster.
          - id: restore-computedomain-crd
            description: >-
              If nvidia-dra-driver-gpu is installed, deploy it again afterwards. Under Argo CD, where both Applications
              hold the CRD, set `spec.numNodes` on every ComputeDomain.
            reason: This chart ships an older ComputeDomain CRD than DRA driver 0.4, in which that field is required.
          - *wait-for-nodes
    affectedResources:
      - {group: nvidia.com, kinds: [NVIDIADriver]}
    affectedComponents: [nvidia-dra-driver-gpu]
    references: *references
