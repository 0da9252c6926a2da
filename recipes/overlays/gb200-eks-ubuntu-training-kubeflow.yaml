apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: gb200-eks-ubuntu-training-kubeflow
spec:
  # The reference training stack. Other overlays supply all of it; naming it has the lint resolve them together.
  base: gb200-eks
  criteria: {service: eks, accelerator: gb200, os: ubuntu, intent: training, platform: kubeflow}
