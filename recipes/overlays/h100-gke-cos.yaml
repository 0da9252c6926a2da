apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: h100-gke-cos
spec:
  base: gke-cos
  criteria: {service: gke, accelerator: h100, os: cos}
  componentRefs:
    - name: nodewright-customizations
      valuesFile: components/nodewright-customizations/values.yaml
      manifestFiles: [components/nodewright-customizations/manifests/tuning-gke.yaml]
      dependencyRefs: [nodewright-operator]
      overrides:
        accelerator: h100
        gpuNodes: {key: cloud.google.com/gke-accelerator, operator: In, values: [nvidia-h100-80gb, nvidia-h100-mega-80gb]}
    - name: gpu-operator
      dependencyRefs: [cert-manager, kube-prometheus-stack, nodewright-customizations]
