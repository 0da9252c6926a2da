{{- $values := index .Values "nodewright-customizations" }}
# Any GPU on any service: a baseline tuned profile that leaves the kernel and its boot parameters alone.
apiVersion: nodewright.nvidia.com/v1alpha1
kind: NodeWright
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
    nvidia-tuned:
      image: ghcr.io/nvidia/nodewright-packages/nvidia-tuned
      version: 0.11.0
      configMap: {accelerator: generic}
      env: [{name: INTERRUPT, value: "true"}]
      interrupt: {type: reboot}
