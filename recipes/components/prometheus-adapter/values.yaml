prometheus:
  url: http://kube-prometheus-prometheus.monitoring.svc
  port: 9090

resources:
  requests: {cpu: 50m, memory: 128Mi}

# GPU metrics for HorizontalPodAutoscalers. Autoscalers hold these names, and targets on this scale, and no change here
# moves the chart's version for upgrade-check to see. So rules may be added, but never removed or rescaled.
rules:
  default: false
  # For each pod, the mean of its GPUs.
  custom:
    - name: {as: gpu_utilization}
      seriesQuery: DCGM_FI_DEV_GPU_UTIL{namespace!="",pod!=""}
      metricsQuery: &mean-of-pod avg by (<<.GroupBy>>) (<<.Series>>{<<.LabelMatchers>>})
      resources: &pod-labels
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
    - name: {as: gpu_memory_used}
      seriesQuery: DCGM_FI_DEV_FB_USED{namespace!="",pod!=""}
      metricsQuery: *mean-of-pod
      resources: *pod-labels
    - name: {as: gpu_power_usage}
      seriesQuery: DCGM_FI_DEV_POWER_USAGE{namespace!="",pod!=""}
      metricsQuery: *mean-of-pod
      resources: *pod-labels
    # Where the exporter is scraped without honorLabels, Prometheus prefixes the labels of the pod that uses the GPU.
    - name: {as: workload_gpu_utilization}
      seriesQuery: DCGM_FI_DEV_GPU_UTIL{exported_namespace!="",exported_pod!=""}
      metricsQuery: *mean-of-pod
      resources: &exported-pod-labels
        overrides:
          exported_namespace: {resource: namespace}
          exported_pod: {resource: pod}
    - name: {as: workload_gpu_memory_used}
      seriesQuery: DCGM_FI_DEV_FB_USED{exported_namespace!="",exported_pod!=""}
      metricsQuery: *mean-of-pod
      resources: *exported-pod-labels
  # The two-minute mean of every GPU in the cluster, whatever the autoscaler's namespace and selector.
  external:
    - name: {as: dcgm_gpu_utilization}
      seriesQuery: DCGM_FI_DEV_GPU_UTIL
      metricsQuery: &mean-of-cluster avg(avg_over_time(<<.Series>>[2m]))
      resources: {namespaced: false}
    - name: {as: dcgm_gpu_memory_used}
      seriesQuery: DCGM_FI_DEV_FB_USED
      metricsQuery: *mean-of-cluster
      resources: {namespaced: false}
    - name: {as: dcgm_gpu_power_usage}
      seriesQuery: DCGM_FI_DEV_POWER_USAGE
      metricsQuery: *mean-of-cluster
      resources: {namespaced: false}
