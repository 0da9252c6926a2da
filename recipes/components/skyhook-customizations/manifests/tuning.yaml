{{- $values := index .Values "skyhook-customizations" }}
# Ubuntu 24.04 on EKS: the kernel that EFA needs, a tuned profile for the GPU and the work, then the EFA driver.
apiVersion: skyhook.nvidia.com/v1alpha1
kind: Skyhook
metadata:
  name: tuning
spec:
  runtimeRequired: true
  autoTaintNewNodes: {{ toJson $values.autoTaintNewNodes }}
  interruptionBudget: {{ toJson $values.interruptionBudget }}
  additionalTolerations: {{ toJson $values.acceleratedTolerations }}
  nodeSelectors:
    {{- with $values.acceleratedNodeSelector }}
    matchLabels: {{ toJson . }}
    {{- else }}
    matchExpressions: [{{ toJson $values.gpuNodes }}]
    {{- end }}
  {{- with $values.workloadSelector }}
  podNonInterruptLabels:
    matchLabels: {{ toJson . }}
  {{- end }}
  packages:
    nvidia-setup-kernel:
      image: ghcr.io/nvidia/skyhook-packages/nvidia-setup
      version: 0.2.1
      configMap: {{ pick $values "service" "accelerator" | toJson }}
      env: [{name: NVIDIA_SETUP_INSTALL_KERNEL, value: "true"}]
      resources: {cpuRequest: "2", cpuLimit: "4", memoryRequest: 4Gi, memoryLimit: 8Gi}
    nvidia-tuned:
      image: ghcr.io/nvidia/skyhook-packages/nvidia-tuned
      version: 0.2.3
      dependsOn: {nvidia-setup-kernel: 0.2.1}
      configMap: {{ pick $values "service" "accelerator" "intent" | toJson }}
      env: [{name: INTERRUPT, value: "true"}]
      # One reboot brings in both the new kernel and the profile's boot parameters.
      interrupt: {type: reboot}
    nvidia-setup-full:
      image: ghcr.io/nvidia/skyhook-packages/nvidia-setup
      version: 0.2.1
      dependsOn: {nvidia-tuned: 0.2.3}
      configMap: {{ pick $values "service" "accelerator" | toJson }}
      env: [{name: NVIDIA_SETUP_INSTALL_KERNEL, value: "false"}]
      resources: {cpuRequest: "2", cpuLimit: "4", memoryRequest: 4Gi, memoryLimit: 8Gi}
      interrupt: {type: reboot}
