apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: nodewright-customizations
guards:
  - path: packages.nvidia-setup
    default: 0.2.1
    verdict: manual
    summary: The package that installs the kernel and the EFA driver changes.
    disruption: &reboots Each tuned node may be drained and rebooted, one at a time.
    stepsByDeployer: &plan-reboots
      - steps:
          - id: plan-reboots
            description: >-
              Deploy when GPU nodes may be drained, then run `kubectl {{kubectlContext}} get nodewrights` until each is
              complete. To let jobs finish first, put their labels in `workloadSelector`.
            reason: A package that runs again can reboot each node.
  - path: packages.nvidia-tuned
    default: 0.2.3
    verdict: manual
    summary: The package that applies the tuned profile changes.
    disruption: *reboots
    stepsByDeployer: *plan-reboots
  - path: intent
    verdict: manual
    summary: Nodes get another tuning profile.
    disruption: *reboots
    stepsByDeployer: *plan-reboots
  - path: accelerator
    verdict: manual
    summary: Nodes get another tuning profile.
    disruption: *reboots
    stepsByDeployer: *plan-reboots
  - path: gpuNodes
    verdict: manual
    summary: Other nodes are tuned.
    disruption: *reboots
    stepsByDeployer: *plan-reboots
  - path: acceleratedNodeSelector
    verdict: manual
    summary: Other nodes are tuned.
    disruption: *reboots
    stepsByDeployer: *plan-reboots
removal:
  verdict: manual
  summary: New GPU nodes are no longer tuned. On EKS they get neither the tuning's kernel nor its EFA driver.
  stepsByDeployer:
    - steps:
        - id: keep-tuning
          description: >-
            To keep the tuning, resolve the recipe with the `--os` of your nodes, which for H100 on EKS is ubuntu, or
            with `--inherit-from` your earlier recipe.
        - id: stop-tainting
          description: >-
            Otherwise, first take NodeWright's runtime-required taint out of your node groups' settings, if they have it.
          reason: Only a completed tuning lifts that taint, so new nodes would take no work.
replaces:
  component: skyhook-customizations
  renamed: true
  verdict: manual
  summary: >-
    The node tuning is declared as a NodeWright, in place of the Skyhook of the same name. The new release must adopt
    the operator's copy, never recreate it.
  stepsByDeployer:
    - deployers: [helm, helmfile]
      steps:
        - &operator-first
          id: operator-first
          description: >-
            Move to nodewright-operator first, and wait until `kubectl {{kubectlContext}} get nodewrights` lists every
            Skyhook. Leave the Skyhooks in place until then.
          reason: The operator's mirror carries the node state over; without it the packages re-run and nodes reboot.
        - id: forget-release
          description: >-
            Run `kubectl {{kubectlContext}} delete secret -n {{formerNamespace}} -l owner=helm,name={{formerRelease}}`.
          reason: >-
            This drops the old release and leaves its Skyhook for nodewright-operator's steps to delete. It finds
            nothing if kubectl applied the Skyhook.
    - deployers: [argocd, argocd-helm, flux]
      steps:
        - *operator-first
        - id: swap-in-git
          description: Remove skyhook-customizations in the same commit that adds nodewright-customizations.
          reason: While Git holds both, the mirror can overwrite the NodeWright from the stale Skyhook.
transitions:
  - from: "<1.0.0"
    to: ">=1.0.0 <=2.0.0"
    skips: ["2.0.0"]
    verdict: manual
    summary: >-
      The NodeWright becomes an ordinary object of the release. It interrupts one node at a time and, without a node
      selector of your own, selects only GPU instance types.
    disruption: *reboots
    requires:
      - &new-operator {component: nodewright-operator, version: ">=0.18.0"}
      - &not-rolling-out {group: nodewright.nvidia.com, kind: NodeWright, field: status.status, in: [complete, paused, disabled]}
      - description: The cluster has no later nvidia-setup than the target's. To keep one, set packages.nvidia-setup.
        group: nodewright.nvidia.com
        kind: NodeWright
        where: [{field: metadata.name, in: [tuning]}]
        field: spec.packages.nvidia-setup*.version
        version: <=0.8.0
        unless:
          - {value: packages.nvidia-setup, notIn: ["0.8.0"]}
          - {value: service, notIn: [eks]}
    stepsByDeployer:
      - deployers: [helm, helmfile]
        steps:
          - &compare-packages
            id: compare-packages
            description: >-
              Compare `spec.packages` and `spec.nodeSelectors` in `kubectl {{kubectlContext}} get nodewrights -o yaml`
              with the bundle's nodewright-customizations templates. If they differ, go on only when GPU nodes may be
              drained.
            reason: A new package version, a changed configuration or a newly selected node can mean a reboot.
          - &avoid-downgrade
            id: avoid-downgrade
            description: >-
              If the cluster has later packages than the bundle, keep them, with `--set
              nodewright-customizations:packages.nvidia-setup=VERSION` and the same for nvidia-tuned.
            reason: An earlier nvidia-setup installs and boots its own, earlier kernel.
          - id: adopt
            description: >-
              In the bundle's nodewright-customizations folder, run `helm {{helmContext}} upgrade --install
              {{release}} . -n {{namespace}} -f values.yaml -f cluster-values.yaml --take-ownership
              --force-conflicts`. With Helm 3.17 or a later 3.x, leave out the last flag. Never delete the NodeWright to
              get past an ownership error.
            reason: The object exists already without Helm's ownership marks, and deleting it discards its node state.
          - &verify
            id: verify
            description: Run `kubectl {{kubectlContext}} get nodewrights` until each is complete.
            reason: The tuning is in place again only when every selected node has finished.
          - &replace-nodes
            id: replace-nodes
            when: {values: [{value: service, in: [eks]}, {value: packages.nvidia-setup, in: ["0.8.0"]}]}
            description: >-
              Replace the nodes that `kubectl {{kubectlContext}} get nodes -o wide` still shows on kernel 6.14, and any
              on which nvidia-setup reports an error.
            reason: >-
              nvidia-setup 0.8.0 installs its kernel and EFA driver only on a node that has not run an earlier version.
      - deployers: [argocd, argocd-helm, flux]
        steps:
          - *compare-packages
          - *avoid-downgrade
          - id: adopt
            description: Commit nodewright-customizations and let it sync, without a replace or force option.
            reason: The existing NodeWright is adopted in place. Recreating it would discard its node state.
          - *verify
          - *replace-nodes
    affectedComponents: [nodewright-operator]
    references:
      - https://github.com/NVIDIA/nodewright/blob/198824ea925143586208f96d84400eda82ee011a/docs/getting-started/migration.md
  - from: ">=1.0.0 <2.0.0"
    to: "2.0.0"
    verdict: manual
    summary: >-
      The tuning packages move to ghcr.io/nvidia/nodewright-packages. On EKS the inference profile stops isolating CPU
      cores, new nodes get kernel 6.17, and each tuned node reboots.
    disruption: *reboots
    requires: [*new-operator, *not-rolling-out]
    stepsByDeployer:
      - steps:
          - id: deploy
            description: >-
              Deploy nodewright-customizations from the new bundle when GPU nodes may be drained, one at a time.
            reason: A new version of nvidia-tuned reboots its node. The GKE package only sets sysctls.
          - *verify
          - *replace-nodes
    references:
      - https://github.com/NVIDIA/nodewright-packages/blob/01cd5cede1b616e7cca8421d5d9fad108c000d70/nvidia-setup/RELEASE_NOTES.md
      - https://github.com/NVIDIA/nodewright-packages/blob/06f128e5030a36dfadf1095172d4a80b899e888f/nvidia-tuned/RELEASE_NOTES.md
      - https://github.com/NVIDIA/nodewright-packages/pull/96
