apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: nfd
kubernetes:
  - {versions: ">=0.19.0 <0.20.0", min: "1.24"}
guards:
  - path: master.enable
    default: true
    to: [false]
    verdict: manual
    summary: The master is removed, so no node label is written or updated.
    stepsByDeployer:
      - steps:
          - id: keep-a-master
            description: Run another nfd-master first.
            reason: The GPU Operator finds its nodes by these labels.
  - path: worker.enable
    default: true
    to: [false]
    verdict: manual
    summary: The workers are removed, so new nodes get no labels.
    stepsByDeployer:
      - steps:
          - id: label-nodes
            description: Run another Node Feature Discovery first.
            reason: The GPU Operator finds its nodes by these labels.
removal:
  verdict: manual
  summary: >-
    Uninstalling NFD runs a hook that strips its labels from every node, and the GPU operator then takes the driver off
    those nodes.
  stepsByDeployer:
    - deployers: [helm, helmfile]
      steps:
        - id: keep-release
          description: Leave the nfd release installed.
          reason: Keeping it is the only way that the node labels are never missing.
        - &disable-bundled
          id: disable-bundled
          description: Make the bundle with `--set gpu-operator:nfd.enabled=false`.
          reason: The GPU operator's chart otherwise installs a second NFD, whose objects can have the same names.
    - steps:
        - id: keep-release
          description: Keep nfd's Application or HelmRelease in Git when you commit the new bundle.
          reason: Pruning it would remove the node labels.
        - *disable-bundled
  references:
    - https://github.com/kubernetes-sigs/node-feature-discovery/blob/v0.19.0/deployment/helm/node-feature-discovery/templates/post-delete-job.yaml
transitions:
  - from: ">=0.18.2 <0.19.0"
    to: "0.19.0"
    verdict: manual
    summary: >-
      The CRDs are unchanged. Workers now restart on a tenth of the nodes at a time, and node labels stay meanwhile.
    stepsByDeployer:
      - steps:
          - id: deploy
            description: >-
              Deploy nfd from the new bundle over the existing release, with a timeout that covers ten waves of worker
              restarts. Do not uninstall it first.
            reason: An uninstall strips NFD's labels from every node.
          - id: verify
            description: >-
              Check that `kubectl {{kubectlContext}} get nodes -l feature.node.kubernetes.io/pci-10de.present` lists
              your GPU nodes.
            reason: The GPU operator finds its nodes by that label.
    references:
      - https://github.com/kubernetes-sigs/node-feature-discovery/blob/v0.19.0/docs/deployment/helm.md
