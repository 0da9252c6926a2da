apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: nim
spec:
  base: inference
  criteria: {platform: nim}
  componentRefs:
    - name: k8s-nim-operator
      valuesFile: components/k8s-nim-operator/values.yaml
      dependencyRefs: [cert-manager, gpu-operator]
