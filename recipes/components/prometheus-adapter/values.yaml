prometheus:
  url: http://kube-prometheus-prometheus.monitoring.svc
  port: 9090

resources:
  requests: {cpu: 50m, memory: 128Mi}

# GPU metrics for HorizontalPodAutoscalers. Autoscalers refer to these names, so they must not change.
rules:
  default: false
  # For each pod, averaged or summed over its GPUs.
  custom:
    - name: {as: gpu_utilization}
      seriesQuery: DCGM_FI_DEV_GPU_UTIL{namespace!="",pod!=""}
      metricsQuery: avg by (<<.GroupBy>>) (<<.Series>>{<<.LabelMatchers>>})
      resources:
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
    - name: {as: gpu_memory_used}
      seriesQuery: DCGM_FI_DEV_FB_USED{namespace!="",pod!=""}
      metricsQuery: sum by (<<.GroupBy>>) (<<.Series>>{<<.LabelMatchers>>})
      resources:
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
    - name: {as: gpu_power_usage}
      seriesQuery: DCGM_FI_DEV_POWER_USAGE{namespace!="",pod!=""}
      metricsQuery: sum by (<<.GroupBy>>) (<<.Series>>{<<.LabelMatchers>>})
      resources:
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
  # The mean of all GPUs that the autoscaler's selector matches, in any namespace.
  external:
    - name: {as: dcgm_gpu_utilization}
      seriesQuery: DCGM_FI_DEV_GPU_UTIL
      metricsQuery: avg(avg_over_time(<<.Series>>{<<.LabelMatchers>>}[2m]))
      resources: {namespaced: false}
    - name: {as: dcgm_gpu_memory_used}
      seriesQuery: DCGM_FI_DEV_FB_USED
      metricsQuery: avg(avg_over_time(<<.Series>>{<<.LabelMatchers>>}[2m]))
      resources: {namespaced: false}
    - name: {as: dcgm_gpu_power_usage}
      seriesQuery: DCGM_FI_DEV_POWER_USAGE
      metricsQuery: avg(avg_over_time(<<.Series>>{<<.LabelMatchers>>}[2m]))
      resources: {namespaced: false}
