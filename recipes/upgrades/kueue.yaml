apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: kueue
kubernetes:
  - {versions: ">=0.14.0 <0.20.0", min: "1.29"}
# Kueue allows a jump over a minor version if the notes of each one crossed are followed, so the
# record from 0.17 to 0.19 holds the steps of both.
transitions:
  - from: ">=0.17.1 <0.18.0"
    to: ">=0.18.2 <=0.18.6"
    verdict: manual
    summary: >-
      Kueue stops managing jobs in kube-system and in its own namespace, and a flag and a metric
      label are replaced.
    requires:
      - &no-system-jobs
        description: No unfinished Workload is in kube-system or kueue-system.
        group: kueue.x-k8s.io
        kind: Workload
        where:
          - {field: metadata.namespace, in: [kube-system, kueue-system]}
          - &unfinished {field: "status.conditions[type=Finished].status", notIn: ["True"]}
        absent: true
      - &no-workload-ref
        description: No unfinished Workload sets workloadRef in a pod template.
        group: kueue.x-k8s.io
        kind: Workload
        where: [*unfinished]
        field: spec.podSets[].template.spec.workloadRef
        absent: true
      - description: If controllerManager.featureGates turns TopologyAwareScheduling off, it turns off its dependents.
        value:
          - controllerManager.featureGates[name=TASProfileMixed].enabled
          - controllerManager.featureGates[name=TASFailedNodeReplacement].enabled
          - controllerManager.featureGates[name=TASFailedNodeReplacementFailFast].enabled
          - controllerManager.featureGates[name=TASReplaceNodeOnPodTermination].enabled
          - controllerManager.featureGates[name=TASReplaceNodeOnNodeTaints].enabled
          - controllerManager.featureGates[name=TASHandleOverlappingFlavors].enabled
          - controllerManager.featureGates[name=TASRecomputeAssignmentWithinSchedulingCycle].enabled
          - controllerManager.featureGates[name=TASReplaceNodeDueToNotReadyOverFixedTime].enabled
        in: [false]
        unless:
          - {value: "controllerManager.featureGates[name=TopologyAwareScheduling].enabled", notIn: [false]}
          - {component: kueue, version: <0.18.5}
      - description: If the manager's configuration turns TopologyAwareScheduling off, it turns off its dependents.
        value:
          - managerConfig.controllerManagerConfigYaml.featureGates.TASProfileMixed
          - managerConfig.controllerManagerConfigYaml.featureGates.TASFailedNodeReplacement
          - managerConfig.controllerManagerConfigYaml.featureGates.TASFailedNodeReplacementFailFast
          - managerConfig.controllerManagerConfigYaml.featureGates.TASReplaceNodeOnPodTermination
          - managerConfig.controllerManagerConfigYaml.featureGates.TASReplaceNodeOnNodeTaints
          - managerConfig.controllerManagerConfigYaml.featureGates.TASHandleOverlappingFlavors
          - managerConfig.controllerManagerConfigYaml.featureGates.TASRecomputeAssignmentWithinSchedulingCycle
          - managerConfig.controllerManagerConfigYaml.featureGates.TASReplaceNodeDueToNotReadyOverFixedTime
        in: [false]
        unless:
          - {value: "managerConfig.controllerManagerConfigYaml.featureGates.TopologyAwareScheduling", notIn: [false]}
          - {component: kueue, version: <0.18.5}
    stepsByDeployer:
      - steps:
          - &move-system-jobs
            id: move-system-jobs
            description: >-
              Run `kubectl {{kubectlContext}} get workloads.kueue.x-k8s.io -n kube-system`, and again for {{namespace}}.
              Move any job that they list to another namespace.
            reason: From 0.18.0 the webhooks of every integration skip both namespaces.
          - &replace-flag-and-label
            id: replace-flag-and-label
            description: >-
              If you pass --visibility-server-port, set visibilityServer.bindPort in the manager's
              configuration instead. In queries on kueue_evicted_workloads_once_total, use the label
              underlying_cause for detailed_reason.
            reason: Both old names are removed in 0.18.0.
          - &drop-workload-ref
            id: drop-workload-ref
            description: >-
              If the pod templates of queued jobs set the alpha field spec.workloadRef, let those jobs
              finish first, and submit no more.
            reason: The Workload CRD loses that field in 0.18, so the API server prunes it.
          - &check-topology-settings
            id: check-topology-settings
            description: >-
              If you turn the TopologyAwareScheduling gate off, turn off the TAS gates that depend on
              it in the same change, TASRecomputeAssignmentWithinSchedulingCycle among them. If you
              create Workloads yourself, set podSetSliceRequiredTopology and a podSetSliceSize above
              zero together or not at all.
            reason: >-
              From 0.18.5 and 0.19.1 the manager refuses such gates at start-up, and the webhook
              rejects such Workloads.
          - &check-ray-and-lws
            id: check-ray-and-lws
            description: >-
              Add 500m of CPU and 200Mi of ClusterQueue quota for each RayJob in SidecarMode. Change
              any automation that resizes a managed LeaderWorkerSet's groups to recreate it instead.
            reason: The Ray submitter now counts against quota, and leaderWorkerTemplate.size is immutable.
          - &upgrade
            id: upgrade
            description: >-
              Deploy kueue from the new bundle, run `kubectl {{kubectlContext}} -n {{namespace}} rollout status
              deployment/kueue-controller-manager`, then `kubectl {{kubectlContext}} wait clusterqueues --all
              --for=condition=Active`.
            reason: The CRDs are chart templates, so the release upgrades them.
    affectedResources: &affected
      - {group: kueue.x-k8s.io, kinds: [Workload, ClusterQueue]}
    references:
      - https://github.com/kubernetes-sigs/kueue/blob/main/CHANGELOG/CHANGELOG-0.18.md

  # Written from Kueue's notes up to 0.19.7, and from Go AICR's account of the later patches.
  - from: ">=0.19.2 <0.19.14"
    to: "0.19.14"
    verdict: manual
    summary: >-
      The manager checks its configuration more strictly, some jobs are charged more quota, and a Workload's priority
      follows its class.
    requires:
      - &slices-flags
        description: If controllerManager.featureGates turns TopologyAwareScheduling off, it turns off TASPartialSlices.
        value:
          - controllerManager.featureGates[name=TASPartialSlices].enabled
        in: [false]
        unless:
          - {value: "controllerManager.featureGates[name=TopologyAwareScheduling].enabled", notIn: [false]}
          - {component: kueue, version: <0.19.6}
      - &slices-config
        description: If the manager's configuration turns TopologyAwareScheduling off, it turns off TASPartialSlices.
        value:
          - managerConfig.controllerManagerConfigYaml.featureGates.TASPartialSlices
        in: [false]
        unless:
          - {value: "managerConfig.controllerManagerConfigYaml.featureGates.TopologyAwareScheduling", notIn: [false]}
          - {component: kueue, version: <0.19.6}
      - &selector-operators
        description: Each operator in the localQueueSelector of the manager's metrics is In, NotIn, Exists or DoesNotExist.
        value: managerConfig.controllerManagerConfigYaml.metrics.localQueueMetrics.localQueueSelector.matchExpressions[].operator
        in: [In, NotIn, Exists, DoesNotExist]
        unless: &selector-unchecked
          - {value: managerConfig.controllerManagerConfigYaml.metrics.localQueueMetrics.enable, notIn: [true]}
          - {component: kueue, version: <0.19.9}
      - &selector-values
        description: In that localQueueSelector, Exists and DoesNotExist have no values.
        value:
          - managerConfig.controllerManagerConfigYaml.metrics.localQueueMetrics.localQueueSelector.matchExpressions[operator=Exists].values[]
          - managerConfig.controllerManagerConfigYaml.metrics.localQueueMetrics.localQueueSelector.matchExpressions[operator=DoesNotExist].values[]
        absent: true
        unless: *selector-unchecked
    stepsByDeployer:
      - steps:
          - &check-configuration
            id: check-configuration
            description: >-
              If you set managerConfig.controllerManagerConfigYaml, make sure that no device class mapping repeats a
              source, and that any localQueueSelector is a valid selector.
              With the TopologyAwareScheduling gate off, turn TASPartialSlices off in the same change.
            reason: >-
              The 0.19.14 manager does not start otherwise. Releases before 0.19.6 do not know TASPartialSlices.
          - &raise-quotas
            id: raise-quotas
            description: >-
              If you queue SparkApplications, write their memory as Spark does (512m, 2g), and leave quota for each
              pod's cores and at least 384Mi more memory. If pods with DRA-backed resources have an overhead, cover it too.
            reason: From 0.19.6 these count against the ClusterQueue, and Spark memory such as 512Mi is refused.
          - &keep-priorities
            id: keep-priorities
            description: >-
              If anything edits spec.priority of Workloads that have a WorkloadPriorityClass, turn off the
              WorkloadPriorityClassWatchesWorkloads gate.
            reason: From 0.19.14 Kueue undoes such an edit, which changes what is preempted.
          - *upgrade
    affectedResources: *affected
    references:
      - https://github.com/kubernetes-sigs/kueue/blob/089e05faad48779b8c0d409940dc5ad9270b091a/CHANGELOG/CHANGELOG-0.19.md
      - &later-patches https://github.com/NVIDIA/aicr/blob/52acb52fb03c2e851964ddca5d8d05fa619d28a1/recipes/components/kueue/upgrades.yaml

  - from: ">=0.18.0 <0.19.2"
    to: ">=0.19.2 <=0.19.14"
    skips: ["0.19.14"]
    verdict: manual
    summary: >-
      Workloads whose pods are not ready in 30 minutes are now evicted, and Kubeflow Training v1 jobs
      are no longer managed by default.
    disruption: &evicts Jobs whose pods are not all ready after 30 minutes are evicted and queued again.
    requires:
      - &no-removed-gates
        description: The values name no feature gate that 0.19 removes.
        value:
          - controllerManager.featureGates[name=DynamicResourceAllocation]
          - controllerManager.featureGates[name=DRAExtendedResources]
          - controllerManager.featureGates[name=LendingLimit]
          - controllerManager.featureGates[name=LocalQueueDefaulting]
          - controllerManager.featureGates[name=MultiKueueBatchJobWithManagedBy]
          - controllerManager.featureGates[name=SanitizePodSets]
          - managerConfig.controllerManagerConfigYaml.featureGates.DynamicResourceAllocation
          - managerConfig.controllerManagerConfigYaml.featureGates.DRAExtendedResources
          - managerConfig.controllerManagerConfigYaml.featureGates.LendingLimit
          - managerConfig.controllerManagerConfigYaml.featureGates.LocalQueueDefaulting
          - managerConfig.controllerManagerConfigYaml.featureGates.MultiKueueBatchJobWithManagedBy
          - managerConfig.controllerManagerConfigYaml.featureGates.SanitizePodSets
        absent: true
      - &no-insecure-kubeconfigs
        description: The MultiKueueAllowInsecureKubeconfigs gate, which 0.19 locks, is not on.
        value:
          - controllerManager.featureGates[name=MultiKueueAllowInsecureKubeconfigs].enabled
          - managerConfig.controllerManagerConfigYaml.featureGates.MultiKueueAllowInsecureKubeconfigs
        notIn: [true]
      - &tas-flags
        description: If controllerManager.featureGates turns TopologyAwareScheduling off, it turns off its dependents.
        value:
          - controllerManager.featureGates[name=TASProfileMixed].enabled
          - controllerManager.featureGates[name=TASFailedNodeReplacement].enabled
          - controllerManager.featureGates[name=TASFailedNodeReplacementFailFast].enabled
          - controllerManager.featureGates[name=TASReplaceNodeOnPodTermination].enabled
          - controllerManager.featureGates[name=TASReplaceNodeOnNodeTaints].enabled
          - controllerManager.featureGates[name=TASHandleOverlappingFlavors].enabled
          - controllerManager.featureGates[name=TASRecomputeAssignmentWithinSchedulingCycle].enabled
          - controllerManager.featureGates[name=TASMultiLayerTopology].enabled
        in: [false]
        unless:
          - {value: "controllerManager.featureGates[name=TopologyAwareScheduling].enabled", notIn: [false]}
      - &tas-config
        description: If the manager's configuration turns TopologyAwareScheduling off, it turns off its dependents.
        value:
          - managerConfig.controllerManagerConfigYaml.featureGates.TASProfileMixed
          - managerConfig.controllerManagerConfigYaml.featureGates.TASFailedNodeReplacement
          - managerConfig.controllerManagerConfigYaml.featureGates.TASFailedNodeReplacementFailFast
          - managerConfig.controllerManagerConfigYaml.featureGates.TASReplaceNodeOnPodTermination
          - managerConfig.controllerManagerConfigYaml.featureGates.TASReplaceNodeOnNodeTaints
          - managerConfig.controllerManagerConfigYaml.featureGates.TASHandleOverlappingFlavors
          - managerConfig.controllerManagerConfigYaml.featureGates.TASRecomputeAssignmentWithinSchedulingCycle
          - managerConfig.controllerManagerConfigYaml.featureGates.TASMultiLayerTopology
        in: [false]
        unless:
          - {value: "managerConfig.controllerManagerConfigYaml.featureGates.TopologyAwareScheduling", notIn: [false]}
      - *slices-flags
      - *slices-config
      - *selector-operators
      - *selector-values
      - &pytorchjobs
        description: If Kueue has queued a PyTorchJob, the manager's configuration lists that integration.
        group: kueue.x-k8s.io
        kind: Workload
        where: [{field: "metadata.ownerReferences[].kind", in: [PyTorchJob]}]
        absent: true
        unless:
          - {value: managerConfig.controllerManagerConfigYaml, matches: '(?m)^[^#\n]*kubeflow.org/pytorchjob'}
      - &tfjobs
        description: If Kueue has queued a TFJob, the manager's configuration lists that integration.
        group: kueue.x-k8s.io
        kind: Workload
        where: [{field: "metadata.ownerReferences[].kind", in: [TFJob]}]
        absent: true
        unless:
          - {value: managerConfig.controllerManagerConfigYaml, matches: '(?m)^[^#\n]*kubeflow.org/tfjob'}
      - &paddlejobs
        description: If Kueue has queued a PaddleJob, the manager's configuration lists that integration.
        group: kueue.x-k8s.io
        kind: Workload
        where: [{field: "metadata.ownerReferences[].kind", in: [PaddleJob]}]
        absent: true
        unless:
          - {value: managerConfig.controllerManagerConfigYaml, matches: '(?m)^[^#\n]*kubeflow.org/paddlejob'}
      - &xgboostjobs
        description: If Kueue has queued an XGBoostJob, the manager's configuration lists that integration.
        group: kueue.x-k8s.io
        kind: Workload
        where: [{field: "metadata.ownerReferences[].kind", in: [XGBoostJob]}]
        absent: true
        unless:
          - {value: managerConfig.controllerManagerConfigYaml, matches: '(?m)^[^#\n]*kubeflow.org/xgboostjob'}
      - &jaxjobs
        description: If Kueue has queued a JAXJob, the manager's configuration lists that integration.
        group: kueue.x-k8s.io
        kind: Workload
        where: [{field: "metadata.ownerReferences[].kind", in: [JAXJob]}]
        absent: true
        unless:
          - {value: managerConfig.controllerManagerConfigYaml, matches: '(?m)^[^#\n]*kubeflow.org/jaxjob'}
    stepsByDeployer:
      - steps:
          - &set-pods-ready-timeout
            id: set-pods-ready-timeout
            description: >-
              If a job can take over 30 minutes to get all its pods ready, for image pulls or new GPU
              nodes, raise waitForPodsReady.timeout in managerConfig.controllerManagerConfigYaml, or
              enable the DisableWaitForPodsReady gate in controllerManager.featureGates.
            reason: From 0.19.0 waitForPodsReady is on unless disabled, and evicts and requeues such a job.
          - &keep-training-v1
            id: keep-training-v1
            description: >-
              If you queue PyTorchJob, TFJob, PaddleJob, XGBoostJob or JAXJob objects, list their
              kubeflow.org integrations under integrations.frameworks in the same configuration.
            reason: The 0.19 chart leaves them out, so these jobs would run outside any quota.
          - &drop-removed-gates
            id: drop-removed-gates
            description: >-
              Remove these feature gates if you set them: DynamicResourceAllocation (now
              KueueDRAIntegration), DRAExtendedResources, LendingLimit, LocalQueueDefaulting,
              MultiKueueBatchJobWithManagedBy, SanitizePodSets and MultiKueueAllowInsecureKubeconfigs.
            reason: The manager does not start with an unknown gate, and the last is locked off.
          - &add-ray-autoscaler-quota
            id: add-ray-autoscaler-quota
            description: Add 500m of CPU and 512Mi of ClusterQueue quota for each autoscaling RayCluster.
            reason: The autoscaler sidecar now counts against quota.
          - *check-topology-settings
          - *check-ray-and-lws
          - *check-configuration
          - *raise-quotas
          - *keep-priorities
          - *upgrade
    affectedResources: *affected
    references:
      - https://github.com/kubernetes-sigs/kueue/blob/main/CHANGELOG/CHANGELOG-0.19.md
      - *later-patches

  - from: ">=0.17.1 <0.18.0"
    to: ">=0.19.2 <=0.19.14"
    skips: ["0.18.2", "0.19.14"]
    verdict: manual
    summary: >-
      Workloads whose pods are not ready in 30 minutes are now evicted, and Kueue stops managing
      Kubeflow Training v1 jobs and jobs in system namespaces by default.
    disruption: *evicts
    requires:
      - *no-system-jobs
      - *no-workload-ref
      - *no-removed-gates
      - *no-insecure-kubeconfigs
      - *tas-flags
      - *tas-config
      - *slices-flags
      - *slices-config
      - *selector-operators
      - *selector-values
      - *pytorchjobs
      - *tfjobs
      - *paddlejobs
      - *xgboostjobs
      - *jaxjobs
    stepsByDeployer:
      - steps:
          - *move-system-jobs
          - *replace-flag-and-label
          - *drop-workload-ref
          - *set-pods-ready-timeout
          - *keep-training-v1
          - *drop-removed-gates
          - *add-ray-autoscaler-quota
          - *check-topology-settings
          - *check-ray-and-lws
          - *check-configuration
          - *raise-quotas
          - *keep-priorities
          - *upgrade
    affectedResources: *affected
    references:
      - https://github.com/kubernetes-sigs/kueue/blob/main/CHANGELOG/CHANGELOG-0.18.md
      - https://github.com/kubernetes-sigs/kueue/blob/main/CHANGELOG/CHANGELOG-0.19.md
      - *later-patches
