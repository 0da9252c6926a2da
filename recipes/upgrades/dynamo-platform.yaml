apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: dynamo-platform
kubernetes:
  - {versions: ">=1.4.0 <1.5.0", min: "1.30"}
guards:
  - path: dynamo-operator.enabled
    default: true
    to: [false]
    verdict: manual
    summary: The Dynamo operator is removed.
    stepsByDeployer:
      - steps:
          - id: keep-an-operator
            description: Run another Dynamo operator first, or delete your models.
            reason: Nothing else reconciles them, or serves their webhooks.
  - path: dynamo-operator.upgradeCRD
    default: true
    to: [false]
    verdict: manual
    summary: The operator stops updating its CRDs.
    stepsByDeployer:
      - steps:
          - id: own-crds
            description: Make sure that your deployer applies the chart's CRDs before each upgrade.
            reason: An old CRD drops or rejects the fields that a new operator uses.
  - path: global.grove.install
    from: [true]
    verdict: manual
    summary: The Grove operator leaves this release, and nothing replaces the pods of multi-node models without one.
    stepsByDeployer:
      - steps:
          - id: install-grove
            description: >-
              Install grove as a release of its own straight afterwards, and set `global.grove.enabled` to true.
  - path: global.nats.install
    from: [true]
    verdict: manual
    summary: NATS is removed, and every Dynamo pod restarts without its address.
    disruption: Every running model restarts.
    requires:
      - &no-nats
        description: No model needs a NATS server that it would not get.
        group: nvidia.com
        kind: DynamoGraphDeployment
        where: [{field: "spec..env*[name=NATS_SERVER]", absent: true}]
        field: ["spec..env*[name=DYN_EVENT_PLANE].value", "spec..env*[name=DYN_REQUEST_PLANE].value"]
        notIn: [nats]
        unless:
          - {value: global.nats.install, in: [true]}
          - {value: dynamo-operator.natsAddr, matches: .}
    stepsByDeployer:
      - steps:
          - &leave-nats
            id: leave-nats
            description: >-
              Look for DYN_EVENT_PLANE=nats and DYN_REQUEST_PLANE=nats in
              `kubectl {{kubectlContext}} get dynamographdeployments -A -o yaml`. If a model uses either, set
              `global.nats.install` to true, or name your own server in `dynamo-operator.natsAddr`.
            reason: Without one of these the operator gives its pods no NATS server.
  - path: dynamo-operator.dynamo.metrics.prometheusEndpoint
    verdict: manual
    summary: The operator copies this address into every Dynamo pod, so all running models restart.
    disruption: Every running model restarts.
    stepsByDeployer:
      - steps:
          - &plan-restarts
            id: plan-restarts
            description: >-
              Pick a time when the models in `kubectl {{kubectlContext}} get dynamographdeployments -A` may restart, or
              keep GPUs free for the replacement pods.
            reason: The operator writes their pod templates.
transitions:
  # Written from the breaking changes of 1.0 to 1.4.0, the notes of 1.4.2 and the charts. Those of 1.4.1 could not be
  # read, and no upgrade was run.
  - from: ">=0.9.0 <1.4.0"
    to: ">=1.4.0 <=1.4.2"
    verdict: manual
    summary: >-
      The operator applies its own CRDs and serves v1beta1 through a conversion webhook, the subcharts are switched under
      `global`, NATS is off by default, and Grove moves to alpha.12.
    disruption: Running models may restart.
    requires:
      - {group: grove.io, kind: ClusterTopology, absent: true}
      - *no-nats
      - {component: grove, version: ">=0.1.0-alpha.12"}
      - component: kai-scheduler
        version: ">=0.13.4"
        unless: [{value: global.kai-scheduler.enabled, notIn: [true]}]
      # The chart refuses to render while one of these is set.
      - {value: nats.enabled, absent: true}
      - {value: etcd.enabled, absent: true}
      - {value: grove.enabled, absent: true}
      - {value: kai-scheduler.enabled, absent: true}
      - {value: dynamo-operator.nats.enabled, absent: true}
      - {value: dynamo-operator.webhook.enabled, absent: true}
      - {value: dynamo-operator.webhook.certGenerator, absent: true}
      - {value: dynamo-operator.webhook.certificateValidity, absent: true}
      - {value: dynamo-operator.dynamo.mpiRun.sshKeygen, absent: true}
      - {value: dynamo-operator.dynamo.internalImages, absent: true}
      - {value: dynamo-operator.dynamo.enableRestrictedSecurityContext, absent: true}
      - {value: dynamo-operator.checkpoint.readyForCheckpointFilePath, absent: true}
      # Chart 0.9.0 needed this pin, and it would keep the old operator.
      - {value: dynamo-operator.controllerManager.manager.image.tag, notIn: ["0.9.0"]}
    reversible: false
    reversibleNotes: >-
      DynamoGraphDeploymentRequests are stored as v1beta1, which 0.9 cannot read, and Grove's old CRD is deleted.
    stepsByDeployer:
      - steps:
          - id: back-up
            description: >-
              Run `kubectl {{kubectlContext}} get dynamographdeployments,dynamographdeploymentrequests,dynamomodels -A -o
              yaml > dynamo.yaml`.
          - *plan-restarts
          - *leave-nats
          - id: replace-grove-crds
            description: >-
              If Grove is part of this release, run `kubectl {{kubectlContext}} delete crd clustertopologies.grove.io
              --ignore-not-found`, then `d=$(mktemp -d) && helm pull oci://ghcr.io/ai-dynamo/grove/grove-charts --version
              v0.1.0-alpha.12-rc1 -d "$d" && helm show crds "$d"/*.tgz | kubectl {{kubectlContext}} apply --server-side
              --force-conflicts --field-manager=helm -f -`. If it is a release of its own, follow grove's steps.
            reason: >-
              Helm does not update a subchart's CRDs. The new Grove needs ClusterTopologyBinding, which takes the old
              CRD's short name.
          - id: deploy
            description: >-
              Deploy dynamo-platform from the new bundle. Do not reuse the installed release's values, and do not
              uninstall dynamo-crds.
            reason: The chart refuses the old switches. The operator updates the Dynamo CRDs when it starts.
          - id: update-models
            description: >-
              Move each model to a 1.4 runtime image, with its frontend, router and workers in one change. Replace
              DYN_STORE_KV and `--store-kv` with DYN_DISCOVERY_BACKEND. Where an image's tag is not a version, set
              `runtimeVersionOverride`. Read the breaking changes of each release for the flags that you pass.
            reason: >-
              Pods of 1.4 and of earlier releases do not see each other's events, and the webhook refuses a new image
              whose version it cannot tell.
          - id: verify
            description: Run `kubectl {{kubectlContext}} get dynamographdeployments -A` until each is ready.
    affectedResources:
      - {group: nvidia.com, kinds: [DynamoGraphDeployment, DynamoGraphDeploymentRequest]}
    affectedComponents: [grove]
    references:
      - https://github.com/ai-dynamo/dynamo/blob/20c1c59943e01ebc96cabb32ef3b3e799293009d/docs/fern/pages/reference/general/releases/deprecations.mdx
      - https://github.com/ai-dynamo/dynamo/blob/d7bb84ef02051485351dbb9626eaffbd182ef0a8/deploy/helm/charts/platform/README.md
