apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: kai-scheduler
kubernetes:
  - {versions: ">=0.14.0 <0.16.0", min: "1.31", max: "1.35"}
  - {versions: ">=0.16.0 <0.18.0", min: "1.28", max: "1.36"}
guards:
  - path: global.gpuSharing
    default: false
    from: [true]
    verdict: manual
    summary: Pods can no longer ask for a share of a GPU.
    requires:
      # KAI runs one of these for each GPU that is shared.
      - description: No pod is using a share of a GPU.
        group: ""
        kind: Pod
        selector: app=kai-resource-reservation
        absent: true
    stepsByDeployer:
      - steps:
          - id: end-shared-pods
            description: Change the pods that have the annotation gpu-fraction or gpu-memory to ask for whole GPUs.
            reason: The webhook refuses them once sharing is off.
transitions:
  - &to-0-17
    from: ">=0.12.10 <0.16.0"
    to: ">=0.17.0 <=0.17.2"
    skips: ["0.17.2"]
    verdict: manual
    summary: >-
      JobSets are grouped differently, whole-GPU pods no longer get a runtime class, PodGroup validation tightens, and
      the chart moves to ghcr.io/kai-scheduler.
    requires:
      - &old-runtime-class {value: admission.gpuPodRuntimeClassName, absent: true}
      - &no-connection {value: global.connection, absent: true}
      - &subgroup-names
        description: The subgroups of every PodGroup are named with lower-case DNS labels.
        group: scheduling.run.ai
        kind: PodGroup
        field: spec.subGroups[].name
        matches: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
      - description: Every JobSet that KAI schedules has finished.
        group: jobset.x-k8s.io
        kind: JobSet
        where:
          - {field: "spec.replicatedJobs[].template.spec.template.spec.schedulerName", in: [kai-scheduler]}
          - {field: status.terminalState, notIn: [Completed, Failed]}
        absent: true
    reversible: true
    reversibleNotes: >-
      `helm rollback` fails on this chart. Uninstall it and install the older version with your values: queues,
      PodGroups and running pods stay, but nothing is scheduled in between.
    stepsByDeployer:
      - deployers: [helm, helmfile, flux]
        steps:
          - &finish-jobsets
            id: finish-jobsets
            description: >-
              Let JobSets that KAI schedules finish (`kubectl {{kubectlContext}} get jobsets -A`). Where a gang's size
              matters, set the `kai.scheduler/batch-min-member` annotation on new ones.
            reason: Since v0.16 a JobSet has one PodGroup with nested subgroups, and its minimum is computed differently.
          - &check-podgroups
            id: check-podgroups
            description: >-
              In PodGroups that you write yourself, use lowercase DNS labels as subgroup names, and drop
              `spec.backoffLimit`, `spec.completions` and `spec.parallelism`. Stop reading `status.phase` and the pod
              counts beside it, which were never filled in.
            reason: The new CRD rejects other names and no longer has those fields.
          - &runtime-class
            id: check-runtime-class
            description: >-
              Replace `admission.gpuPodRuntimeClassName` with `admission.gpuFractionRuntimeClassName` in your values. If
              whole-GPU pods relied on it, give them `runtimeClassName` themselves.
            reason: >-
              Since v0.16 only pods that ask for a GPU fraction get a runtime class, and the old value is deprecated.
          - &old-values
            id: review-values
            description: >-
              Coming from v0.12, replace `global.connection` with `prometheus.externalPrometheusUrl`. If you mirror
              images, mirror ghcr.io/kai-scheduler/kai-scheduler.
            reason: That field went in v0.13, and the project's registry changed in v0.14.
          - &deploy
            id: deploy
            description: >-
              Deploy kai-scheduler from the new bundle with Helm hooks enabled, and without `--reuse-values` or an
              automatic rollback.
            reason: >-
              Hooks update the CRDs and apply kai-config. Reused values lack keys that the chart needs, and a rollback
              leaves the release failed.
          - &verify
            id: verify
            description: >-
              Check that `kubectl {{kubectlContext}} get deployments -n {{namespace}}` shows the operator and its
              operands available, that `kubectl {{kubectlContext}} get queues` lists your queues, and that a new pod is
              scheduled.
            reason: The operator rolls the scheduler and its controllers after the deployer has finished.
      - deployers: [argocd, argocd-helm]
        steps:
          - *finish-jobsets
          - *check-podgroups
          - *runtime-class
          - *old-values
          - &sync
            id: deploy
            description: >-
              Allow ghcr.io/kai-scheduler/kai-scheduler as a source, commit the bundle and run a full sync on Argo CD 2.10
              or later. To have kai-config tracked, set `kaiConfig.render=true` and `kaiConfigDeployer.enabled=false`.
            reason: A selective sync skips the hooks that update the CRDs and apply kai-config.
          - *verify
    affectedResources:
      - {group: scheduling.run.ai, kinds: [PodGroup]}
      - {group: jobset.x-k8s.io, kinds: [JobSet]}
    references:
      - https://github.com/kai-scheduler/KAI-Scheduler/blob/v0.17.0/CHANGELOG.md
      - https://github.com/kai-scheduler/KAI-Scheduler/tree/v0.17.0/docs/migrationguides
      - https://github.com/kai-scheduler/KAI-Scheduler/blob/v0.17.0/docs/gitops/README.md
  # JobSets are grouped in the new way from v0.16, so running ones may stay.
  - <<: *to-0-17
    from: ">=0.16.0 <=0.16.8"
    requires: [*old-runtime-class, *no-connection, *subgroup-names]
  # v0.16.9 came out after v0.17.0, with a fix that no 0.17 release has.
  - <<: *to-0-17
    from: ">=0.16.9 <0.17.0"
    summary: The pod grouper can no longer read DynamoGraphDeployments or group a WorkloadRunner's pods, and PodGroups lose status fields.
    requires:
      - *old-runtime-class
      - *subgroup-names
      - {group: run.ai, kind: WorkloadRunner, absent: true}
    stepsByDeployer:
      - deployers: [helm, helmfile, flux]
        steps:
          - &read-dynamo
            id: keep-dynamo-access
            description: If Dynamo is installed, resolve the recipe with `--platform dynamo`, and deploy kai-scheduler-post too.
            reason: That release lets the pod grouper read DynamoGraphDeployments, whose labels it copies to their PodGroups.
          - *check-podgroups
          - *deploy
          - *verify
      - deployers: [argocd, argocd-helm]
        steps: [*read-dynamo, *check-podgroups, *sync, *verify]
    affectedResources:
      - {group: scheduling.run.ai, kinds: [PodGroup]}
    references:
      - &go-record https://github.com/NVIDIA/aicr/blob/11fd9513d273c13fcbaad831ea4bcf3c7dbd4ec9/recipes/components/kai-scheduler/upgrades.yaml
  # Written from Go AICR's account of v0.17.2. Neither the chart nor the notes of the two patch releases could be read.
  - from: ">=0.17.0 <0.17.2"
    to: "0.17.2"
    verdict: manual
    summary: Patch releases restart the scheduler and its controllers, and hooks update the CRDs.
    stepsByDeployer:
      - deployers: [helm, helmfile, flux]
        steps: [*deploy, *verify]
      - deployers: [argocd, argocd-helm]
        steps: [*sync, *verify]
    references: [*go-record]
