apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: h100-eks-ubuntu-inference-dynamo
spec:
  # The reference inference stack. Other overlays supply all of it; naming it has the lint resolve them together.
  base: h100-eks-inference
  criteria: {service: eks, accelerator: h100, os: ubuntu, intent: inference, platform: dynamo}
