{{- $values := index .Values "nodewright-customizations" }}
# For nodes that take no tuning. It changes nothing, but lifts the runtime-required taint from nodes that join with it.
apiVersion: nodewright.nvidia.com/v1alpha1
kind: NodeWright
metadata:
  name: no-op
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
    no-op:
      image: ghcr.io/nvidia/skyhook-packages/shellscript
      version: 1.1.1
      configMap:
        apply.sh: |
          #!/bin/bash
          exit 0
