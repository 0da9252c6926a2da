{{- $values := index .Values "nodewright-customizations" }}
# Container-Optimized OS: sysctls only. They are safe to set under running work, so nodes are not held back.
apiVersion: nodewright.nvidia.com/v1alpha1
kind: NodeWright
metadata:
  name: tuning
spec:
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
    tuning:
      image: ghcr.io/nvidia/skyhook-packages/nvidia-tuning-gke
      version: 0.1.1
      configMap: {{ pick $values "accelerator" "intent" | toJson }}
      # Never a reboot: the package is applied again after each one, which would loop.
      interrupt: {type: service, services: [systemd-sysctl]}
