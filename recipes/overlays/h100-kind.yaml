apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: h100-kind
spec:
  # Supported as it is: there is no node tuning for this service.
  base: kind
  criteria: {service: kind, accelerator: h100}
