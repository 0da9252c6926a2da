# The components of installed.yaml at later versions. Skyhook has become NodeWright.
apiVersion: aicr.run/v1
kind: RecipeResult
componentRefs:
  - name: gpu-operator
    namespace: gpu-operator
    source: https://helm.ngc.nvidia.com/nvidia
    chart: gpu-operator
    version: v26.7.0
  - name: k8s-ephemeral-storage-metrics
    namespace: monitoring
    source: https://jmcgrath207.github.io/k8s-ephemeral-storage-metrics/chart
    chart: k8s-ephemeral-storage-metrics
    version: 1.21.3
  - name: nodewright-operator
    namespace: skyhook
    source: oci://ghcr.io/nvidia/nodewright/charts
    chart: nodewright
    version: v0.19.0
