apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: grove
transitions:
  - from: ">=0.1.0-alpha.6 <0.1.0-alpha.9"
    to: ">=0.1.0-alpha.9 <=0.1.0-alpha.12"
    skips: ["0.1.0-alpha.12"]
    verdict: manual
    summary: >-
      ClusterTopology becomes ClusterTopologyBinding with no automatic migration, and multi-node NVLink becomes opt-in.
    requires:
      - {group: grove.io, kind: ClusterTopology, absent: true}
      # Dynamo 1.3 needs a Grove before alpha.9, and 1.4 needs alpha.12.
      - {component: dynamo-platform, version: ">=1.4.0"}
      - description: No PodCliqueSet is in the middle of an update.
        group: grove.io
        kind: PodCliqueSet
        where: [{field: status.rollingUpdateProgress.updateStartedAt, present: true}]
        field: status.rollingUpdateProgress.updateEndedAt
        present: true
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
              Run `kubectl {{kubectlContext}} get clustertopologies.grove.io -o yaml > topologies.yaml`, then `kubectl
              {{kubectlContext}} delete crd clustertopologies.grove.io`. Under GitOps, suspend grove's sync until the
              next step.
            reason: Both CRDs claim the short name ct, so the new one is not accepted while the old one exists.
          - &deploy
            id: deploy
            description: >-
              Deploy grove from the new bundle. If it does not update CRDs, first run `d=$(mktemp -d) && helm pull
              {{chart}} --version {{version}} -d "$d" && helm show crds "$d"/*.tgz | kubectl {{kubectlContext}} apply
              --server-side --force-conflicts --field-manager=helm -f -`.
            reason: The new operator needs the new CRDs, and Helm does not update CRDs.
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
      - &dynamo-table https://github.com/ai-dynamo/dynamo/blob/d7bb84ef02051485351dbb9626eaffbd182ef0a8/deploy/helm/charts/platform/README.md
  # Written from the charts of alpha.11 and alpha.12-rc1.
  - from: ">=0.1.0-alpha.9 <0.1.0-alpha.12"
    to: "0.1.0-alpha.12"
    verdict: manual
    summary: The CRDs keep their versions and fields. This is the first release that Dynamo 1.4 supports.
    stepsByDeployer:
      - steps: [*deploy]
    affectedComponents: [dynamo-platform]
    references: [*dynamo-table]
  # Written from the main branch before the release, Dynamo's move to it, and Go AICR's report of this upgrade.
  - from: ">=0.1.0-alpha.12 <0.1.0-alpha.13"
    to: "0.1.0-alpha.13"
    verdict: manual
    summary: The CRDs gain the kind PodGangMap and a status field, and the chart takes pull secrets.
    requires:
      # An older KAI makes PodGroups of its own for the same pods.
      - {component: kai-scheduler, version: ">=0.15.0"}
      - description: If KAI schedules Dynamo's pods, its default-staleness-grace-period is negative, such as -1s.
        component: kai-scheduler
        value: scheduler.args.default-staleness-grace-period
        matches: ^-.+[smh]$
        unless:
          - {component: kai-scheduler, absent: true}
          - {component: dynamo-platform, value: global.kai-scheduler.enabled, notIn: [true]}
    stepsByDeployer:
      - steps:
          - id: keep-podgroups
            description: >-
              If KAI schedules Grove's pods, run kai-scheduler v0.15 or later, and set `default-staleness-grace-period`
              to -1s in its value `scheduler.args`.
            reason: Grove manages those PodGroups, and KAI would otherwise evict a gang that Grove is still completing.
          - *deploy
    affectedComponents: [kai-scheduler]
    references:
      - https://github.com/ai-dynamo/grove/blob/fcc3b3bbbc5e6a2a797cd080bdbc6983b1ccec24/docs/proposals/525-KAI-Scheduler-Backend/README.md
      - https://github.com/ai-dynamo/grove/blob/fcc3b3bbbc5e6a2a797cd080bdbc6983b1ccec24/docs/installation.md
      - https://github.com/ai-dynamo/dynamo/pull/14553
      - https://github.com/NVIDIA/aicr/blob/0f8f4027d0653e67681d160d8ae879cc441e7c4f/recipes/components/grove/upgrades.yaml
