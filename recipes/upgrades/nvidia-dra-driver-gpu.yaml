apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: nvidia-dra-driver-gpu
formerVersions: ">=25.0.0"
kubernetes:
  - {versions: ">=25.3.0 <=25.12.0", min: "1.32"}
  - {versions: ">=0.4.0 <0.6.0", min: "1.32"}
guards:
  - path: resources.gpus.enabled
    default: true
    verdict: manual
    summary: The DRA driver starts or stops handing out GPUs.
    requires:
      - &no-gpu-claims
        description: No claim or claim template asks for a device class that these values remove.
        group: resource.k8s.io
        kind: [ResourceClaim, ResourceClaimTemplate]
        field: spec..deviceClassName
        notIn: [gpu.nvidia.com, mig.nvidia.com, vfio.gpu.nvidia.com]
        unless:
          - {value: resources.gpus.enabled, notIn: [false]}
          - {component: gpu-operator, value: gpuCluster.deployCR, in: [true]}
    stepsByDeployer:
      - steps:
          - id: keep-one-allocator
            description: >-
              End the pods that use GPUs. Then make sure that only one of this value and gpu-operator's
              `devicePlugin.enabled` is true, and that pods ask for GPUs in the way that remains.
            reason: The device plugin and the DRA driver keep separate counts, so with both one GPU can go to two pods.
  - path: resources.computeDomains.enabled
    default: true
    to: [false]
    verdict: manual
    summary: The ComputeDomain controller is removed, and with it multi-node NVLink.
    requires: &no-domains
      - {group: resource.nvidia.com, kind: ComputeDomain, absent: true}
    stepsByDeployer:
      - steps:
          - id: end-domains
            description: >-
              End the jobs that use a ComputeDomain, and delete each one that `kubectl {{kubectlContext}} get
              computedomains -A` lists.
            reason: Only the controller can remove their finalizers.
  - path: resources.computeDomains.imex
    verdict: manual
    summary: The way in which ComputeDomains use IMEX changes.
    requires: *no-domains
    stepsByDeployer:
      - steps:
          - id: end-domains
            description: >-
              End the jobs that use a ComputeDomain, and delete each one that `kubectl {{kubectlContext}} get
              computedomains -A` lists.
            reason: The driver does not move a running domain from one mode to the other.
  - path: nvidiaDriverRoot
    default: /
    verdict: manual
    summary: The kubelet plugin looks for the GPU driver in another place.
    stepsByDeployer:
      - steps:
          - id: match-driver-root
            description: >-
              Use /run/nvidia/driver if the GPU Operator installs the driver, /home/kubernetes/bin/nvidia if GKE does,
              and / if the node image has it.
            reason: The plugin does not start until it finds the driver.
transitions:
  - from: ">=25.8.0 <25.12.0"
    to: "25.12.0"
    verdict: manual
    summary: The driver starts to keep ComputeDomain membership in a new ComputeDomainClique CRD.
    disruption: &restarts The kubelet plugin restarts on all nodes at once, and no claim is prepared meanwhile.
    stepsByDeployer:
      - deployers: [helm]
        steps:
          - &apply-crds
            id: apply-crds
            description: >-
              Run `d=$(mktemp -d) && helm pull nvidia-dra-driver-gpu --repo https://helm.ngc.nvidia.com/nvidia --version
              {{version}} -d "$d" && helm show crds "$d"/*.tgz | kubectl {{kubectlContext}} apply --server-side
              --force-conflicts --field-manager=helm -f -`.
            reason: Helm does not create a CRD that is added to a chart after the first install.
          - id: upgrade
            description: >-
              Run `helm {{helmContext}} upgrade {{release}} nvidia-dra-driver-gpu --repo
              https://helm.ngc.nvidia.com/nvidia --version {{version}} -n {{namespace}} --reset-then-reuse-values
              --wait`.
            reason: The move to the renamed chart is documented only from 25.12.0.
          - &verify
            id: verify
            description: >-
              Check that the pods in {{namespace}} are ready, and that every claim in use still reads
              allocated,reserved in `kubectl {{kubectlContext}} get resourceclaims -A`.
            reason: The kubelet plugin restarts on all nodes at once and must take over its earlier checkpoints.
      - steps:
          - *apply-crds
          - id: upgrade
            description: >-
              In the helmfile, Application or HelmRelease that you run today, change only the chart version, to
              {{version}}, and sync.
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
    disruption: *restarts
    requires: [*no-gpu-claims]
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
            when: {values: [{value: resources.gpus.enabled, in: [false]}]}
            description: >-
              Look for the device classes gpu.nvidia.com, mig.nvidia.com and vfio.gpu.nvidia.com in `kubectl
              {{kubectlContext}} get resourceclaims,resourceclaimtemplates -A -o yaml`. If any is used, move those pods
              to the nvidia.com/gpu resource, or bundle with `--set nvidia-dra-driver-gpu:resources.gpus.enabled=true
              --set nvidia-dra-driver-gpu:gpuResourcesEnabledOverride=true --set
              gpu-operator:devicePlugin.enabled=false`.
            reason: >-
              These values leave GPUs to the device plugin, which removes those classes. Never run both: they could give
              one GPU to two pods.
          - id: clear-stale-checkpoints
            description: >-
              On any node where a device could not be prepared again after a reboot, remove the kubelet plugin's
              checkpoint file. Leave the other nodes alone.
            reason: The new plugin trusts checkpoints that carry no boot ID.
          - id: deploy
            description: >-
              Deploy nvidia-dra-driver-gpu from the new bundle over the existing release; do not uninstall it. If the
              bundle does not update CRDs, first run `d=$(mktemp -d) && helm pull
              oci://registry.k8s.io/dra-driver-nvidia/charts/dra-driver-nvidia-gpu --version {{version}} -d "$d" && helm
              show crds "$d"/*.tgz | kubectl {{kubectlContext}} apply --server-side --force-conflicts
              --field-manager=helm -f -`.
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
    disruption: *restarts
    requires: [*no-gpu-claims]
    stepsByDeployer:
      - steps:
          - &match-names
            id: match-names
            description: >-
              Set `nameOverride` to what the release has today; `kubectl {{kubectlContext}} get daemonset -n
              {{namespace}}` shows it.
            reason: A different value renames the driver's workloads.
          - *check-gpu-claims
          - id: deploy
            description: Deploy nvidia-dra-driver-gpu from the new bundle.
            reason: The upgrade guide asks for no other change.
          - *verify
    references: *references
  - from: ">=0.4.0 <0.5.0"
    to: ">=0.5.0 <=0.5.1"
    verdict: manual
    summary: >-
      No data or API changes. With the built-in values, the kubelet plugin runs only on nodes that GPU Operator 26.7 has
      labelled.
    disruption: *restarts
    skips: ["0.4.1", "0.5.1"]
    requires:
      - *no-gpu-claims
      - description: The GPU Operator is 26.7 or later, if the kubelet plugin selects nodes by its new label.
        component: gpu-operator
        version: ">=26.7.0"
        unless: [{value: kubeletPlugin.nodeSelector.nvidia\.com/gpu\.deploy\.client, absent: true}]
    stepsByDeployer:
      - steps:
          - *match-names
          - *check-gpu-claims
          - id: upgrade-operator-first
            when: {values: [{value: kubeletPlugin.nodeSelector.nvidia\.com/gpu\.deploy\.client, in: ["true"]}]}
            description: >-
              Upgrade gpu-operator to 26.7 first, and check that `kubectl {{kubectlContext}} get nodes -l
              nvidia.com/gpu.deploy.client=true` lists every GPU node.
            reason: Earlier operators do not set this label, so the plugin would leave every node.
          - id: deploy
            description: Deploy nvidia-dra-driver-gpu from the new bundle.
            reason: The upgrade guide asks for no other change.
          - *verify
    affectedComponents: [gpu-operator]
    references:
      - https://github.com/kubernetes-sigs/dra-driver-nvidia-gpu/blob/20c35fe2d3e383a52566ac4201d14607d8cb31a2/site/content/docs/upgrade.md
  # Written from Go AICR's comparison of the two charts, and its upgrade on GB200. The 0.5.1 chart could not be read.
  - from: ">=0.5.0 <0.5.1"
    to: "0.5.1"
    verdict: manual
    summary: >-
      A patch release lets a ComputeDomain span nodes where the API server enforces permissions on owner references, and
      limits each kubelet plugin to its own node's ResourceSlices.
    disruption: *restarts
    stepsByDeployer:
      - steps:
          - id: deploy
            description: Deploy nvidia-dra-driver-gpu from the new bundle.
            reason: The CRDs, the names and the existing values do not change.
          - *verify
    references:
      - https://github.com/NVIDIA/aicr/blob/3eab6a4d69ba6390617f65dbbce57a637729c2f8/recipes/components/nvidia-dra-driver-gpu/upgrades.yaml
