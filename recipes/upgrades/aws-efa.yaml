apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: aws-efa
transitions:
  - from: ">=0.5.3 <0.5.30"
    to: "0.5.30"
    verdict: manual
    summary: >-
      The plugin runs privileged from chart v0.5.16, which older securityContext values contradict,
      and the list of instance types that it runs on changes.
    requires:
      - {value: securityContext.allowPrivilegeEscalation, notIn: [false]}
      # The old chart's default, which would keep the old plugin.
      - {value: image.tag, notIn: [v0.5.3]}
    stepsByDeployer:
      - steps:
          - id: drop-old-values
            description: >-
              Remove securityContext and image.tag from any values that you carry over, and do not
              reuse the installed release's values.
            reason: >-
              allowPrivilegeEscalation set to false merges with the chart's privileged setting into a
              DaemonSet that the API server rejects, and an old tag would keep the old plugin.
          - id: allow-privileged
            description: >-
              If an admission policy covers kube-system, let aws-efa-k8s-device-plugin run privileged
              as root and mount the host path /opt/aws/neuron.
          - id: list-efa-nodes
            description: >-
              Note which nodes offer EFA, with `kubectl {{kubectlContext}} get nodes -o
              'custom-columns=NAME:.metadata.name,EFA:.status.allocatable.vpc\.amazonaws\.com/efa'`.
          - id: upgrade
            description: >-
              Deploy aws-efa from the new bundle, then run `kubectl {{kubectlContext}} -n {{namespace}} rollout status
              daemonset/aws-efa-k8s-device-plugin`.
          - id: compare-efa-nodes
            description: >-
              List the nodes again. If one has lost its EFA devices, add its taints to the value
              tolerations, or its instance type to the chart's list in supportedInstanceLabels.values.
            reason: >-
              By default the chart picks nodes by instance type, and v0.5.30 drops dl1.24xlarge. A
              rollout also succeeds when it selects no node.
    references:
      - https://github.com/aws/eks-charts/tree/master/stable/aws-efa-k8s-device-plugin
      - https://github.com/aws/eks-charts/commit/c64d880
