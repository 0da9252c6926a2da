apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: training
spec:
  # The base stack serves training as it is. This overlay says so, lest the criterion be reported as unsupported.
  criteria: {intent: training}
