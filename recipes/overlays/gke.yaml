apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: gke
spec:
  criteria: {service: gke}
  componentRefs:
    - name: gpu-operator
      valuesFile: components/gpu-operator/values-gke.yaml
      preManifestFiles: [components/gpu-operator/manifests/critical-pods-quota.yaml]
    - name: nvidia-dra-driver-gpu
      valuesFile: components/nvidia-dra-driver-gpu/values-gke.yaml
    - name: nvsentinel
      valuesFile: components/nvsentinel/values-host-driver.yaml
    - name: kube-prometheus-stack
      valuesFile: components/kube-prometheus-stack/values-persistent.yaml
      overrides:
        prometheus:
          prometheusSpec:
            storageSpec:
              volumeClaimTemplate:
                spec: {storageClassName: standard-rwo}
