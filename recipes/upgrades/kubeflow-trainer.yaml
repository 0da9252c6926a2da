apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: kubeflow-trainer
kubernetes:
  - {versions: ">=2.1.0 <2.3.0", min: "1.29"}
  - {versions: ">=2.3.0 <2.5.0", min: "1.31"}
guards:
  - path: crds.enabled
    default: true
    to: [false]
    verdict: manual
    summary: The release deletes the Trainer CRDs, and with them every TrainJob and runtime.
    requires:
      - description: The TrainJob CRD is annotated to be kept, or there is no TrainJob to lose.
        crd: &trainjobs trainjobs.trainer.kubeflow.org
        field: metadata.annotations["helm.sh/resource-policy"]
        in: [keep]
        unless:
          - {crd: *trainjobs, field: 'metadata.annotations["argocd.argoproj.io/sync-options"]', matches: Prune=false}
          - {group: trainer.kubeflow.org, kind: TrainJob, absent: true}
    stepsByDeployer:
      - steps:
          - id: keep-crds
            description: >-
              Annotate the three trainer.kubeflow.org CRDs with helm.sh/resource-policy=keep, or under Argo CD with
              argocd.argoproj.io/sync-options=Prune=false.
            reason: The deployer then leaves them in place.
  - path: jobset.install
    default: true
    to: [false]
    verdict: manual
    summary: The JobSet controller is removed, and no TrainJob can run without one.
    requires:
      - description: Every TrainJob has finished.
        group: trainer.kubeflow.org
        kind: TrainJob
        where:
          - {field: ["status.conditions[type=Complete].status", "status.conditions[type=Failed].status"], notIn: ["True"]}
        absent: true
    stepsByDeployer:
      - steps:
          - id: install-jobset
            description: Let running TrainJobs finish, and install JobSet as a release of its own straight afterwards.
# Trainer lets 2.1 and 2.2 go straight to 2.3, but no further.
transitions:
  - from: ">=2.1.0 <2.2.0"
    to: ">=2.2.0 <=2.2.1"
    verdict: manual
    summary: >-
      TrainJobs lose podTemplateOverrides, labels and annotations in favour of runtimePatches, and
      runtimes lose their Torch settings.
    requires: &for-2-2
      - description: No TrainJob is suspended or queued. Its JobSet would be rebuilt without the removed fields.
        group: trainer.kubeflow.org
        kind: TrainJob
        field: spec.suspend
        in: [false]
      - {group: trainer.kubeflow.org, kind: TrainJob, field: spec.trainer.numProcPerNode, notIn: [auto, cpu, gpu]}
      - description: If Kueue queues TrainJobs, it is 0.17 or later.
        component: kueue
        version: ">=0.17.0"
        unless: &none-queued
          - {group: trainer.kubeflow.org, kind: TrainJob, selector: kueue.x-k8s.io/queue-name, absent: true}
      - description: If a Kueue that was installed without Helm queues TrainJobs, it is 0.17 or later.
        group: apps
        kind: Deployment
        selector: app.kubernetes.io/name=kueue,control-plane=controller-manager,app.kubernetes.io/managed-by!=Helm
        field: spec.template.spec.containers[name=manager].image
        version: ">=0.17.0"
        unless: *none-queued
    reversible: false
    reversibleNotes: The API server drops the removed fields from stored objects as they are written.
    stepsByDeployer:
      - steps:
          - &back-up
            id: back-up
            description: >-
              Run `kubectl {{kubectlContext}} get trainjobs,trainingruntimes,clustertrainingruntimes -A -o yaml >
              trainer-backup.yaml`.
          - &clear-old-jobs
            id: clear-old-jobs
            description: >-
              Run `kubectl {{kubectlContext}} get trainjobs -A -o json | jq -r '.items[] |
              select(.spec.trainer.numProcPerNode | type == "string") | .metadata.namespace + "/" +
              .metadata.name'`. Let the TrainJobs that it lists finish, then delete them.
            reason: >-
              numProcPerNode becomes an integer. A stored auto, cpu or gpu stays as it is, even on a
              finished job, and the new controller cannot decode it.
          - &rewrite-manifests
            id: rewrite-manifests
            description: >-
              In what submits TrainJobs, move spec.podTemplateOverrides, spec.labels and
              spec.annotations to spec.runtimePatches. In your runtimes, remove numProcPerNode and
              elasticPolicy from mlPolicy.torch. If Kueue queues TrainJobs, run Kueue 0.17 or later.
            reason: The 2.2 CRDs no longer have these fields.
          - &move-metrics-port
            id: move-metrics-port
            description: If you scrape the controller's Service on port 8080, use 8443.
          - &upgrade
            id: upgrade
            description: >-
              Deploy kubeflow-trainer from the new bundle, which also applies the chart's crds/
              folders. Then run `kubectl {{kubectlContext}} -n {{namespace}} rollout status
              deployment/kubeflow-trainer-controller-manager deployment/jobset-controller`.
    affectedResources: &affected
      - {group: trainer.kubeflow.org, kinds: [TrainJob, TrainingRuntime, ClusterTrainingRuntime]}
    references:
      - https://github.com/kubeflow/trainer/blob/master/CHANGELOG/CHANGELOG-2.2.md

  - from: ">=2.2.0 <2.3.0"
    to: "2.3.0"
    verdict: manual
    summary: >-
      The Trainer CRDs become part of the release, which must adopt them and from then on deletes
      them when it is uninstalled.
    reversible: false
    reversibleNotes: &crds-at-risk >-
      Uninstalling 2.3.0 deletes the Trainer CRDs with every TrainJob and runtime. So does a rollback
      to an earlier chart, unless the CRDs carry the annotations that the steps add.
    stepsByDeployer:
      - deployers: [helm, helmfile, flux]
        steps:
          - *back-up
          - &adopt-crds
            id: adopt-crds
            description: >-
              Run `for kind in trainjobs trainingruntimes clustertrainingruntimes; do kubectl {{kubectlContext}} label
              --overwrite crd $kind.trainer.kubeflow.org app.kubernetes.io/managed-by=Helm; kubectl {{kubectlContext}}
              annotate --overwrite crd $kind.trainer.kubeflow.org helm.sh/resource-policy=keep
              meta.helm.sh/release-name={{release}} meta.helm.sh/release-namespace={{namespace}};
              done`.
            reason: >-
              Helm refuses to upgrade over CRDs that the release does not own. The keep policy saves
              them in a rollback, though not in an uninstall.
          - &apply-crds
            id: apply-crds
            description: >-
              Run `d=$(mktemp -d) && helm pull {{chart}} --version {{version}} -d "$d" && helm template "$d"/*.tgz
              --show-only 'templates/crd/*' | kubectl {{kubectlContext}} apply --server-side --force-conflicts
              --field-manager=helm -f -`.
            reason: If kubectl ever applied these CRDs, Helm 4 otherwise fails on a field conflict.
          - &check-runtime-image
            id: check-runtime-image
            description: >-
              Compare the image of the ClusterTrainingRuntime torch-distributed in the cluster with
              the bundle's. To keep the present one, set the value torchImage.
            reason: New TrainJobs that name no image would get another PyTorch and CUDA.
          - *upgrade
          - &replace-runtime
            id: replace-runtime
            description: >-
              If torch-distributed was applied with kubectl, run `kubectl {{kubectlContext}} delete clustertrainingruntime
              torch-distributed` now. Then deploy kubeflow-trainer-post, which creates it again.
            reason: >-
              Helm will not install over an object that kubectl manages. The 2.3 controller keeps a
              copy of the runtime for each TrainJob and lifts the finalizer, so do this after it runs.
      - deployers: [argocd, argocd-helm]
        steps:
          - *back-up
          - &protect-crds
            id: protect-crds
            description: >-
              Run `for kind in trainjobs trainingruntimes clustertrainingruntimes; do kubectl {{kubectlContext}} annotate
              --overwrite crd $kind.trainer.kubeflow.org
              argocd.argoproj.io/sync-options=Prune=false,Delete=false; done`.
            reason: Deleting these CRDs would delete every TrainJob and runtime.
          - &keep-certificate
            id: keep-webhook-certificate
            description: >-
              If you wrote the Application yourself, add `ignoreDifferences` for /data of the Secret
              jobset-webhook-server-cert, and the sync option RespectIgnoreDifferences=true. The bundle's has both.
            reason: >-
              Chart 2.3.0 renders that Secret with empty keys, so self-heal would erase JobSet's certificate. An upgrade
              to a later release cannot skip 2.3.0.
          - *check-runtime-image
          - *upgrade
    affectedResources: *affected
    references:
      - https://github.com/kubeflow/trainer/blob/master/CHANGELOG/CHANGELOG-2.3.md
      - https://github.com/kubeflow/trainer/pull/3655

  - from: ">=2.1.0 <2.2.0"
    to: "2.3.0"
    skips: ["2.2.0"]
    verdict: manual
    summary: >-
      TrainJobs lose podTemplateOverrides, labels and annotations in favour of runtimePatches, and the
      Trainer CRDs become part of the release, which must adopt them.
    requires: *for-2-2
    reversible: false
    reversibleNotes: *crds-at-risk
    stepsByDeployer:
      - deployers: [helm, helmfile, flux]
        steps:
          - *back-up
          - *clear-old-jobs
          - *rewrite-manifests
          - *move-metrics-port
          - *adopt-crds
          - *apply-crds
          - *check-runtime-image
          - *upgrade
          - *replace-runtime
      - deployers: [argocd, argocd-helm]
        steps:
          - *back-up
          - *clear-old-jobs
          - *rewrite-manifests
          - *move-metrics-port
          - *protect-crds
          - *keep-certificate
          - *check-runtime-image
          - *upgrade
    affectedResources: *affected
    references:
      - https://github.com/kubeflow/trainer/blob/master/CHANGELOG/CHANGELOG-2.2.md
      - https://github.com/kubeflow/trainer/blob/master/CHANGELOG/CHANGELOG-2.3.md
      - https://github.com/kubeflow/trainer/pull/3655

  # Written from the changelog and Go AICR's account of the chart. The 2.4.0 chart could not be read.
  - from: ">=2.3.0 <2.4.0"
    to: "2.4.0"
    verdict: manual
    summary: >-
      An uninstall now keeps the CRDs, JobSet moves to 0.13, a runtime's replicated jobs get a limit on their names, and
      MPI jobs get other settings.
    requires:
      - description: No TrainJob that uses MPI is suspended or queued.
        group: jobset.x-k8s.io
        kind: JobSet
        where:
          - {field: "metadata.ownerReferences[].kind", in: [TrainJob]}
          - {field: spec.suspend, in: [true]}
          - {field: "spec.replicatedJobs[].template.spec.template.spec.volumes[].name", in: [mpi-hostfile]}
        absent: true
      - description: Each replicated job of a runtime has a name of at most 20 characters.
        group: trainer.kubeflow.org
        kind: [TrainingRuntime, ClusterTrainingRuntime]
        field: spec.template.spec.replicatedJobs[].name
        notMatches: .{21}
    stepsByDeployer:
      - steps:
          - *back-up
          - id: finish-mpi-jobs
            description: >-
              Look in `kubectl {{kubectlContext}} get trainjobs -A` for suspended or queued jobs whose runtime uses MPI,
              such as DeepSpeed and MLX. Let them finish, or create them again afterwards.
            reason: 2.4 gives their pods new variables, which an existing JobSet cannot take, so they would never resume.
          - id: shorten-job-names
            description: In your own runtimes, give each entry of `replicatedJobs` a name of at most 20 characters.
            reason: The new CRDs refuse a longer one when the runtime is next written.
          - id: review-values
            description: >-
              If your values set `dataCache.lws.install` or anything under `manager.config.certManagement`, compare them
              with `helm show values {{chart}} --version {{version}}`.
            reason: The first was ignored and now takes effect, and the fields of the second are renamed.
          - *upgrade
    affectedResources: *affected
    references:
      - https://github.com/kubeflow/trainer/blob/17da206e8c1e261013a6ea7a38900e1c413e027d/CHANGELOG/CHANGELOG-2.4.md
      - https://github.com/NVIDIA/aicr/blob/134b99b832b287811b8ab641d17dd2130e15ac52/recipes/components/kubeflow-trainer/upgrades.yaml
