apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: h100-gke-cos-training
spec:
  base: h100-gke-cos
  criteria: {service: gke, accelerator: h100, os: cos, intent: training}
  componentRefs:
    - name: nodewright-customizations
      overrides: {intent: multiNodeTraining}
    - name: gke-nccl-tcpxo
      manifestFiles:
        - components/gke-nccl-tcpxo/manifests/nccl-tcpxo-installer.yaml
        - components/gke-nccl-tcpxo/manifests/nri-device-injector.yaml
      dependencyRefs: [gpu-operator]
