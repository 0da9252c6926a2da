apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: kubeflow
spec:
  criteria: {platform: kubeflow}
  componentRefs:
    - name: kubeflow-trainer
      valuesFile: components/kubeflow-trainer/values.yaml
      manifestFiles: [components/kubeflow-trainer/manifests/torch-distributed.yaml]
      dependencyRefs: [gpu-operator]
