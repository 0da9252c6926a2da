# Part of a stack as it was installed in March 2026. Compare it with target.yaml:
#   aicr upgrade-check --from examples/upgrade/installed.yaml --to examples/upgrade/target.yaml --deployer helm
apiVersion: aicr.run/v1
kind: RecipeResult
componentRefs:
  - name: gpu-operator
    namespace: gpu-operator
    source: https://helm.ngc.nvidia.com/nvidia
    chart: gpu-operator
    version: v25.10.1
  - name: k8s-ephemeral-storage-metrics
    namespace: monitoring
    source: https://jmcgrath207.github.io/k8s-ephemeral-storage-metrics/chart
    chart: k8s-ephemeral-storage-metrics
    version: 1.19.2
  - name: skyhook-operator
    namespace: skyhook
    source: https://helm.ngc.nvidia.com/nvidia/skyhook
    chart: skyhook-operator
    version: v0.14.0
