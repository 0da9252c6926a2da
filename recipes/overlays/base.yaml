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

    - name: prometheus-operator-crds
      valuesFile: components/prometheus-operator-crds/values.yaml

    - name: kube-prometheus-stack
      valuesFile: components/kube-prometheus-stack/values.yaml
      dependencyRefs: [prometheus-operator-crds]
      readiness:
        namespace: monitoring
        workloads:
          - {kind: Deployment, name: kube-prometheus-operator, minReplicas: 1, condition: prometheusOperator.enabled}
          - {kind: StatefulSet, name: prometheus-kube-prometheus-prometheus, minReplicas: 1, condition: prometheus.enabled}
          - {kind: StatefulSet, name: alertmanager-kube-prometheus-alertmanager, minReplicas: 1, condition: alertmanager.enabled}
          - {kind: Deployment, name: grafana, minReplicas: 1, condition: grafana.enabled}
          - {kind: Deployment, name: kube-state-metrics, minReplicas: 1, condition: kubeStateMetrics.enabled}
          - {kind: DaemonSet, name: prometheus-node-exporter, condition: nodeExporter.enabled}
        resources:
          - {group: monitoring.coreos.com, kind: Prometheus, conditions: [Available, Reconciled], condition: prometheus.enabled}
          - {group: monitoring.coreos.com, kind: Alertmanager, conditions: [Available, Reconciled], condition: alertmanager.enabled}

    - name: prometheus-adapter
      valuesFile: components/prometheus-adapter/values.yaml
      dependencyRefs: [kube-prometheus-stack]
      readiness:
        namespace: monitoring
        selector: {app.kubernetes.io/name: prometheus-adapter}
        resources:
          - {group: apiregistration.k8s.io, kind: APIService, name: v1beta1.custom.metrics.k8s.io, conditions: [Available]}
          # Optional, because a cluster that runs KEDA must leave this API to it and drop the external rules.
          - {group: apiregistration.k8s.io, kind: APIService, name: v1beta1.external.metrics.k8s.io, conditions: [Available], optional: true}

    - name: k8s-ephemeral-storage-metrics
      valuesFile: components/k8s-ephemeral-storage-metrics/values.yaml
      dependencyRefs: [kube-prometheus-stack]
      readiness:
        namespace: monitoring
        selector: {app.kubernetes.io/name: k8s-ephemeral-storage-metrics}
        workloads:
          # Optional, because deploy_type can make it a DaemonSet, which the selector then finds.
          - {kind: Deployment, name: k8s-ephemeral-storage-metrics, minReplicas: 1, optional: true}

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
          - {kind: Deployment, name: gpu-operator, minReplicas: 1}
          - {kind: Deployment, name: node-feature-discovery-master, minReplicas: 1, condition: nfd.enabled}
          - {kind: Deployment, name: node-feature-discovery-gc, minReplicas: 1, condition: "node-feature-discovery.gc.enable,nfd.enabled"}
          - {kind: DaemonSet, name: node-feature-discovery-worker, condition: nfd.enabled}
          - {kind: DaemonSet, name: gpu-feature-discovery, condition: "gfd.enabled,clusterPolicy.deployCR"}
          - {kind: DaemonSet, name: nvidia-dcgm-exporter, condition: "dcgmExporter.enabled,clusterPolicy.deployCR"}
          - {kind: DaemonSet, name: nvidia-device-plugin-daemonset, condition: "devicePlugin.enabled,clusterPolicy.deployCR"}
          - {kind: DaemonSet, name: nvidia-operator-validator, condition: clusterPolicy.deployCR}
        allowIdle: [nvidia-device-plugin-mps-control-daemon, nvidia-mig-manager]
        resources:
          - {group: nvidia.com, kind: NVIDIADriver, field: status.state, in: [ready], optional: true}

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
          - {kind: Deployment, name: labeler, minReplicas: 1, condition: global.labeler.enabled}
          - {kind: DaemonSet, name: platform-connectors}
          - {kind: DaemonSet, name: gpu-health-monitor-dcgm-4.x, condition: global.gpuHealthMonitor.enabled}
          - {kind: DaemonSet, name: metadata-collector, condition: global.metadataCollector.enabled}
          - {kind: DaemonSet, name: syslog-health-monitor-regular, condition: global.syslogHealthMonitor.enabled}
        allowIdle: [gpu-health-monitor-dcgm-3.x, syslog-health-monitor-kata]

    - name: kai-scheduler
      valuesFile: components/kai-scheduler/values.yaml
      dependencyRefs: [gpu-operator]
  validation:
    deployment:
      constraints:
        # From this release CDI is the default, which the values rely on.
        - {name: Deployment.gpu-operator.version, value: ">= v25.10.0"}
