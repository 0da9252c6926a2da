apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: k8s-nim-operator
kubernetes:
  - {versions: ">=3.1.0 <3.2.0", min: "1.28"}
guards:
  - path: operator.upgradeCRD
    default: true
    to: [false]
    verdict: manual
    summary: The chart stops updating its CRDs.
    stepsByDeployer:
      - steps:
          - id: own-crds
            description: Make sure that your deployer applies the chart's CRDs before each upgrade.
            reason: An old CRD drops or rejects the fields that a new operator uses.
transitions:
  # Written from the release notes and Go AICR's account of the chart. The 3.1.4 chart could not be read.
  - from: ">=3.1.2 <3.1.4"
    to: "3.1.4"
    verdict: manual
    summary: >-
      The CRDs check DRA selectors and autoscaling more strictly, the NGC key becomes optional, and the NeMo kinds are
      deprecated.
    disruption: NIMServices may restart, since their pods now refer to the NGC key as optional.
    requires: &requires
      - group: apps.nvidia.com
        kind: [NIMService, NIMPipeline]
        field: spec..attributeSelectors[].value
        present: true
        unless: &before-new-rules [{component: k8s-nim-operator, version: <3.1.3}]
      - description: No NIMService or NIMPipeline scales on more than five metrics.
        group: apps.nvidia.com
        kind: [NIMService, NIMPipeline]
        field: spec..hpa.metrics[5]
        absent: true
        unless: *before-new-rules
      - description: Whatever scales to zero has an External or Object metric.
        group: apps.nvidia.com
        kind: [NIMService, NIMPipeline]
        where: [{field: "spec..hpa.metrics[].type", notIn: [External, Object]}]
        field: spec..hpa.minReplicas
        notIn: [0]
        unless: *before-new-rules
      - description: On OpenShift, openshift.enabled is true.
        value: openshift.enabled
        in: [true]
        unless:
          - {component: k8s-nim-operator, version: <3.1.3}
          - {group: "", kind: Node, selector: node.openshift.io/os_id, absent: true}
    stepsByDeployer:
      - steps:
          - &fit-new-rules
            id: fit-new-rules
            description: >-
              In `kubectl {{kubectlContext}} get nimservices,nimpipelines -A -o yaml`, give each item of
              `attributeSelectors` a value, and leave at most five `scale.hpa.metrics`. A `minReplicas` of 0 needs an
              External or Object metric.
            reason: From 3.1.3 the API server refuses to update an object that breaks these rules.
          - &keep-openshift-roles
            id: keep-openshift-roles
            description: On OpenShift, set `openshift.enabled` to true.
            reason: From 3.1.3 the chart grants the operator its OpenShift rights only then.
          - &deploy
            id: deploy
            description: >-
              Deploy k8s-nim-operator from the new bundle with hooks enabled, and leave `operator.upgradeCRD` on.
            reason: The chart's pre-upgrade hook updates the CRDs.
          - &verify
            id: verify
            description: Run `kubectl {{kubectlContext}} get nimservices -A` until each is Ready.
            reason: The operator rolls them after the deployer has finished.
    affectedResources: &affected
      - {group: apps.nvidia.com, kinds: [NIMService, NIMPipeline]}
    references:
      - &notes https://docs.nvidia.com/nim-operator/3.1.4/release-notes.html
      - https://github.com/NVIDIA/aicr/blob/4b5b48d9cc84d2f13566703e6ee7137b49d38e40/recipes/components/k8s-nim-operator/upgrades.yaml
  - from: ">=3.1.0 <3.1.2"
    to: ">=3.1.2 <=3.1.4"
    skips: ["3.1.4"]
    verdict: manual
    summary: The operator gives some NIMServices a new pod template, and from 3.1.3 the CRDs check more.
    disruption: NIMServices that serve a multi-LLM cache, or use no cache, restart.
    requires: *requires
    stepsByDeployer:
      - steps:
          - id: plan-restarts
            description: >-
              List `kubectl {{kubectlContext}} get nimservices -A`. For those that serve a multi-LLM NIMCache or use no
              cache, pick a time when they may restart, or keep GPUs free for the replacement pods.
            reason: >-
              Multi-LLM services gain HF_HOME and NIM_MODEL_PATH, and the operator now inspects an uncached service's
              image to choose its model layout.
          - *fit-new-rules
          - *keep-openshift-roles
          - *deploy
          - *verify
    affectedResources: *affected
    references:
      - *notes
      - https://docs.nvidia.com/nim-operator/3.1.1/release-notes.html
      - https://github.com/NVIDIA/k8s-nim-operator/blob/v3.1.2/internal/controller/platform/standalone/nimservice.go
