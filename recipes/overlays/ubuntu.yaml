apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: ubuntu
spec:
  criteria: {os: ubuntu}
  mixins: [os-ubuntu]
