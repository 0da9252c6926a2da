apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: base
spec:
  constraints:
    # The oldest Kubernetes that the pinned GPU Operator supports.
    - {name: K8s.server.version, value: ">= 1.33"}
  componentRefs:
    - name: cert-manager
      valuesFile: components/cert-manager/values.yaml
      crds:
        - certificaterequests.cert-manager.io
        - certificates.cert-manager.io
        - clusterissuers.cert-manager.io
        - issuers.cert-manager.io

    - name: prometheus-operator-crds
      valuesFile: components/prometheus-operator-crds/values.yaml

    - name: kube-prometheus-stack
      valuesFile: components/kube-prometheus-stack/values.yaml
      dependencyRefs: [prometheus-operator-crds]
      readiness:
        namespace: monitoring
        workloads:
          - {kind: Deployment, name: kube-prometheus-operator}
          - {kind: StatefulSet, name: prometheus-kube-prometheus-prometheus}
          - {kind: StatefulSet, name: alertmanager-kube-prometheus-alertmanager}
          - {kind: Deployment, name: grafana}
          - {kind: Deployment, name: kube-state-metrics}
          - {kind: DaemonSet, name: prometheus-node-exporter}

    - name: prometheus-adapter
      valuesFile: components/prometheus-adapter/values.yaml
      dependencyRefs: [kube-prometheus-stack]

    - name: k8s-ephemeral-storage-metrics
      valuesFile: components/k8s-ephemeral-storage-metrics/values.yaml
      dependencyRefs: [kube-prometheus-stack]

    - name: nodewright-operator
      valuesFile: components/nodewright-operator/values.yaml

    - name: gpu-operator
      valuesFile: components/gpu-operator/values.yaml
      dependencyRefs: [cert-manager, kube-prometheus-stack]
      readiness:
        namespace: gpu-operator
        # The driver, toolkit and DCGM differ by service, and are checked wherever they exist.
        selector: {}
        workloads:
          - {kind: Deployment, name: gpu-operator}
          - {kind: Deployment, name: node-feature-discovery-master}
          - {kind: Deployment, name: node-feature-discovery-gc}
          - {kind: DaemonSet, name: node-feature-discovery-worker}
          - {kind: DaemonSet, name: gpu-feature-discovery}
          - {kind: DaemonSet, name: nvidia-dcgm-exporter}
          - {kind: DaemonSet, name: nvidia-device-plugin-daemonset}
          - {kind: DaemonSet, name: nvidia-operator-validator}
        allowIdle: [nvidia-device-plugin-mps-control-daemon, nvidia-mig-manager]

    - name: nvidia-dra-driver-gpu
      valuesFile: components/nvidia-dra-driver-gpu/values.yaml
      dependencyRefs: [gpu-operator]

    - name: nvsentinel
      valuesFile: components/nvsentinel/values.yaml
      dependencyRefs: [cert-manager, gpu-operator]
      readiness:
        namespace: nvsentinel
        selector: {}
        workloads:
          - {kind: Deployment, name: labeler}
          - {kind: DaemonSet, name: platform-connectors}
          - {kind: DaemonSet, name: gpu-health-monitor-dcgm-4.x}
          - {kind: DaemonSet, name: metadata-collector}
          - {kind: DaemonSet, name: syslog-health-monitor-regular}
        allowIdle: [gpu-health-monitor-dcgm-3.x, syslog-health-monitor-kata]

    - name: kai-scheduler
      valuesFile: components/kai-scheduler/values.yaml
      dependencyRefs: [gpu-operator]
  validation:
    deployment:
      constraints:
        # From this release CDI is the default, which the values rely on.
        - {name: Deployment.gpu-operator.version, value: ">= v25.10.0"}
