apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: h100-aks
spec:
  # Supported as it is: there is no node tuning for this service.
  base: aks
  criteria: {service: aks, accelerator: h100}
