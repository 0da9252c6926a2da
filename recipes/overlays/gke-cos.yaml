apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: gke-cos
spec:
  base: gke
  criteria: {service: gke, os: cos}
  constraints:
    - {name: OS.release.ID, value: cos}
  componentRefs:
    - name: nodewright-operator
      valuesFile: components/nodewright-operator/values-cos.yaml
