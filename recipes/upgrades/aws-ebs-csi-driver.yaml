apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: aws-ebs-csi-driver
# The chart's own limit. The driver supports whatever Kubernetes and EKS still support.
kubernetes:
  - {versions: ">=2.55.0 <=2.64.0", min: "1.17"}
guards:
  - path: nodeComponentOnly
    default: false
    to: [true]
    verdict: manual
    summary: The controller is removed, so no volume is created, attached or resized.
    stepsByDeployer:
      - steps:
          - id: keep-a-controller
            description: Run the controller from another release first.
            reason: A pod with an EBS volume could not move to another node.
  - path: node.enableLinux
    default: true
    to: [false]
    verdict: manual
    summary: The node plugin is removed from Linux nodes.
    stepsByDeployer:
      - steps:
          - id: keep-a-node-plugin
            description: Run the node plugin from another release first.
            reason: No EBS volume can be mounted or unmounted without it.
transitions:
  - from: ">=2.55.0 <2.63.0"
    to: "2.64.0"
    verdict: manual
    summary: >-
      The -fips images are discontinued, the driver calls one more EC2 API, and two sidecars get a
      32Mi memory limit of their own.
    requires:
      - {value: image.tag, notMatches: -fips}
    stepsByDeployer:
      - steps:
          - id: replace-fips-image
            description: >-
              If you mirror a -fips image or name one in image.tag, use the plain v1.64.0 image and
              set the value fips to true.
            reason: From driver v1.63.0 one image serves both modes, and no -fips tag is published.
          - id: extend-iam-policy
            description: If the controller's role has a custom IAM policy, add ec2:DescribeInstanceTypes to it.
            reason: >-
              The driver calls it from v1.59.0. It still falls back to a built-in table, but that
              fallback is to be removed.
          - id: size-sidecars
            description: >-
              If node.resources or controller.resources were meant to size the sidecars too, set
              sidecars.livenessProbe.resources and sidecars.nodeDriverRegistrar.resources.
            reason: From chart 2.57.0 these two no longer inherit them.
          - id: rename-ports
            description: >-
              If your own PodMonitors select the sidecars' container port by the name metrics, use
              the new names, such as metrics-prov, metrics-attach and metrics-resizer.
            reason: Chart 2.56.0 gave each sidecar's port its own name.
          - id: upgrade
            description: >-
              Deploy the driver from the new bundle, then run `kubectl {{kubectlContext}} -n {{namespace}} rollout status
              deployment/ebs-csi-controller daemonset/ebs-csi-node`.
    references: &changelogs
      - https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/helm-chart-aws-ebs-csi-driver-2.64.0/CHANGELOG.md
      - https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/helm-chart-aws-ebs-csi-driver-2.64.0/charts/aws-ebs-csi-driver/CHANGELOG.md

  - from: ">=2.63.0 <2.64.0"
    to: "2.64.0"
    verdict: safe
    summary: The driver and its sidecars are rebuilt with newer dependencies.
    verifiedBy: >-
      Model-labelled from the driver's and the chart's changelogs and a diff of 2.63.0 and 2.64.0
      rendered, in which only image tags and version labels differ. No live upgrade was run.
    references: *changelogs
