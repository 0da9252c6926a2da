apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: h100-eks-ubuntu-inference-dynamo
spec:
  # The reference inference stack, named so that a catalog of your own can build on it. Other overlays supply all of it.
  base: h100-eks-inference
  criteria: {service: eks, accelerator: h100, os: ubuntu, intent: inference, platform: dynamo}
