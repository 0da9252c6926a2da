apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: aks
spec:
  criteria: {service: aks}
  constraints:
    # Before 1.34 Dynamic Resource Allocation is behind a feature gate, which AKS does not let you set.
    - {name: K8s.server.version, value: ">= 1.34"}
  componentRefs:
    - name: network-operator
      valuesFile: components/network-operator/values.yaml
      # Its NodeFeatureRule needs the CRD that comes with gpu-operator.
      dependencyRefs: [gpu-operator]
    - name: kube-prometheus-stack
      valuesFile: components/kube-prometheus-stack/values-persistent.yaml
      overrides:
        prometheus:
          prometheusSpec:
            storageSpec:
              volumeClaimTemplate:
                spec: {storageClassName: managed-csi}
