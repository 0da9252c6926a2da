apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: grove
transitions:
  - from: ">=0.1.0-alpha.6 <0.1.0-alpha.9"
    to: ">=0.1.0-alpha.9 <=0.1.0-alpha.11"
    verdict: manual
    summary: ClusterTopology becomes ClusterTopologyBinding with no automatic migration, and multi-node NVLink becomes opt-in.
    precondition: No ClusterTopology is left, and Dynamo, if installed, moves to 1.4 or later in the same change.
    requires:
      - {group: grove.io, kind: ClusterTopology, absent: true}
    reversible: false
    reversibleNotes: The old CRD is deleted, and older operators do not read ClusterTopologyBinding.
    stepsByDeployer:
      - steps:
          - id: finish-updates
            description: >-
              Let any PodCliqueSet update finish, and change tools that read `status.rollingUpdateProgress` to read
              `status.updateProgress`.
            reason: The new CRDs prune the former from PodCliqueSets, scaling groups and PodCliques.
          - id: save-topologies
            description: >-
              Run `kubectl get clustertopologies.grove.io -o yaml > topologies.yaml`, then
              `kubectl delete crd clustertopologies.grove.io`. Under GitOps, suspend grove's sync until the next step.
            reason: Both CRDs claim the short name ct, so the new one is not accepted while the old one exists.
          - id: deploy
            description: >-
              Deploy grove from the new bundle. If it does not update CRDs, first run `helm show crds
              oci://ghcr.io/ai-dynamo/grove/grove-charts --version VERSION | kubectl apply --server-side
              --force-conflicts --field-manager=helm -f -`.
            reason: The new operator needs the new CRD, and Helm does not add CRDs on an upgrade.
          - id: recreate-topologies
            description: Recreate each saved topology as a ClusterTopologyBinding.
            reason: The chart's `topologyAwareScheduling.levels` value is gone, so nothing else creates them.
          - id: opt-in-to-mnnvl
            description: If you relied on automatic multi-node NVLink, annotate each new PodCliqueSet for it yourself.
            reason: The webhook that added the annotation to every GPU PodCliqueSet is removed.
    affectedResources:
      - {group: grove.io, kinds: [ClusterTopology]}
    affectedComponents: [dynamo-platform]
    references:
      - https://github.com/ai-dynamo/grove/blob/v0.1.0-alpha.11/docs/installation.md#upgrade-notes
      - https://github.com/ai-dynamo/dynamo/blob/010d29c89850252ee57ad4ad0fa3b2bdff378acd/deploy/helm/charts/platform/README.md.gotmpl
