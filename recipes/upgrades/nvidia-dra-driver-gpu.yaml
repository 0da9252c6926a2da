apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: nvidia-dra-driver-gpu
formerVersions: ">=25.0.0"
transitions:
  - from: ">=25.8.0 <25.12.0"
    to: "25.12.0"
    verdict: manual
    summary: The driver starts to keep ComputeDomain membership in a new ComputeDomainClique CRD.
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &apply-crds
            id: apply-crds
            description: >-
              Run `helm show crds nvidia-dra-driver-gpu --repo https://helm.ngc.nvidia.com/nvidia --version 25.12.0 |
              kubectl apply --server-side --force-conflicts --field-manager=helm -f -`.
            reason: Helm does not create a CRD that is added to a chart after the first install.
          - id: upgrade
            description: >-
              Run `helm upgrade nvidia-dra-driver-gpu nvidia-dra-driver-gpu --repo https://helm.ngc.nvidia.com/nvidia
              --version 25.12.0 -n nvidia-dra-driver --reset-then-reuse-values --wait`.
            reason: The move to the renamed chart is documented only from 25.12.0.
          - &verify
            id: verify
            description: >-
              Check that the pods in nvidia-dra-driver are ready, and that every claim in use still reads
              allocated,reserved in `kubectl get resourceclaims -A`.
            reason: The kubelet plugin restarts on all nodes at once and must take over its earlier checkpoints.
      - steps:
          - *apply-crds
          - id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change only the chart version, to 25.12.0,
              and sync.
            reason: The move to the renamed chart is documented only from 25.12.0.
          - *verify
    references:
      - https://github.com/kubernetes-sigs/dra-driver-nvidia-gpu/tree/v25.12.0/deployments/helm/nvidia-dra-driver-gpu
  - from: "25.12.0"
    to: ">=0.4.0 <=0.4.1"
    verdict: manual
    summary: >-
      The chart becomes dra-driver-nvidia-gpu at registry.k8s.io and its numbering restarts. The upgrade is in place
      and cannot be undone.
    reversible: false
    reversibleNotes: >-
      Upstream supports no downgrade: the kubelet plugin's checkpoint gains a boot ID, and a ComputeDomain may now omit
      numNodes.
    skips: ["0.4.1"]
    moves: [chart]
    stepsByDeployer:
      - steps:
          - id: keep-names
            description: "Keep `nameOverride: nvidia-dra-driver-gpu` in the values, now and in later upgrades."
            reason: Object names and selectors follow the chart's name, so without it the driver's workloads are renamed.
          - &check-gpu-claims
            id: check-gpu-claims
            description: >-
              Look for the device classes gpu.nvidia.com, mig.nvidia.com and vfio.gpu.nvidia.com in `kubectl get
              resourceclaims,resourceclaimtemplates -A -o yaml`. If any is used, move those pods to the nvidia.com/gpu
              resource, or bundle with `--set nvidia-dra-driver-gpu:resources.gpus.enabled=true --set
              nvidia-dra-driver-gpu:gpuResourcesEnabledOverride=true`.
            reason: The built-in recipes leave GPUs to the device plugin, which removes those classes. ComputeDomains stay.
          - id: clear-stale-checkpoints
            description: >-
              On any node where a device could not be prepared again after a reboot, remove the kubelet plugin's
              checkpoint file. Leave the other nodes alone.
            reason: The new plugin trusts checkpoints that carry no boot ID.
          - id: deploy
            description: >-
              Deploy nvidia-dra-driver-gpu from the new bundle over the existing release; do not uninstall it. If the bundle does not update CRDs, first
              run `helm show crds oci://registry.k8s.io/dra-driver-nvidia/charts/dra-driver-nvidia-gpu --version 0.4.1 |
              kubectl apply --server-side --force-conflicts --field-manager=helm -f -`.
            reason: The CRDs must be current before the new controller starts. Images now come from registry.k8s.io.
          - *verify
    affectedResources:
      - {group: resource.nvidia.com, kinds: [ComputeDomain]}
    references: &references
      - https://github.com/kubernetes-sigs/dra-driver-nvidia-gpu/blob/95932046683719c43b6a0dd9613c2e5aad5d6703/site/content/docs/upgrade.md
  - from: ">=0.4.0 <0.4.1"
    to: "0.4.1"
    verdict: manual
    summary: A patch release that needs no migration, provided that the release keeps its names and device classes.
    stepsByDeployer:
      - steps:
          - id: match-names
            description: Set `nameOverride` to what the release has today; `kubectl get daemonset -n nvidia-dra-driver` shows it.
            reason: A different value renames the driver's workloads.
          - *check-gpu-claims
          - id: deploy
            description: Deploy nvidia-dra-driver-gpu from the new bundle.
            reason: The upgrade guide asks for no other change.
          - *verify
    references: *references
