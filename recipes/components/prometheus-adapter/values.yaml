prometheus:
  url: http://kube-prometheus-prometheus.monitoring.svc
  port: 9090

resources:
  requests: {cpu: 50m, memory: 128Mi}

# GPU metrics for HorizontalPodAutoscalers. Autoscalers hold these names, and targets on this scale, and no change here
# moves the chart's version for upgrade-check to see. So rules may be added, but never removed or rescaled.
#
# DCGM Exporter 4.9 renamed its metrics, and gives a ratio for a percentage and bytes for MiB. Each rule reads both names.
rules:
  default: false
  # For each pod, the mean of its GPUs.
  custom:
    - name: {as: gpu_utilization}
      seriesQuery: '{__name__=~"DCGM_FI_DEV_GPU_UTIL(_RATIO)?",namespace!="",pod!=""}'
      metricsQuery: &utilization-of-pod >-
        avg by (<<.GroupBy>>)
        (DCGM_FI_DEV_GPU_UTIL{<<.LabelMatchers>>} or DCGM_FI_DEV_GPU_UTIL_RATIO{<<.LabelMatchers>>} * 100)
      resources: &pod-labels
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
    - name: {as: gpu_memory_used}
      seriesQuery: '{__name__=~"DCGM_FI_DEV_FB_USED(_BYTES)?",namespace!="",pod!=""}'
      metricsQuery: &memory-of-pod >-
        avg by (<<.GroupBy>>)
        (DCGM_FI_DEV_FB_USED{<<.LabelMatchers>>} or DCGM_FI_DEV_FB_USED_BYTES{<<.LabelMatchers>>} / 1048576)
      resources: *pod-labels
    - name: {as: gpu_power_usage}
      seriesQuery: '{__name__=~"DCGM_FI_DEV_(POWER_USAGE|BOARD_POWER_WATTS)",namespace!="",pod!=""}'
      metricsQuery: >-
        avg by (<<.GroupBy>>)
        (DCGM_FI_DEV_POWER_USAGE{<<.LabelMatchers>>} or DCGM_FI_DEV_BOARD_POWER_WATTS{<<.LabelMatchers>>})
      resources: *pod-labels
    # Where the exporter is scraped without honorLabels, Prometheus prefixes the labels of the pod that uses the GPU.
    - name: {as: workload_gpu_utilization}
      seriesQuery: '{__name__=~"DCGM_FI_DEV_GPU_UTIL(_RATIO)?",exported_namespace!="",exported_pod!=""}'
      metricsQuery: *utilization-of-pod
      resources: &exported-pod-labels
        overrides:
          exported_namespace: {resource: namespace}
          exported_pod: {resource: pod}
    - name: {as: workload_gpu_memory_used}
      seriesQuery: '{__name__=~"DCGM_FI_DEV_FB_USED(_BYTES)?",exported_namespace!="",exported_pod!=""}'
      metricsQuery: *memory-of-pod
      resources: *exported-pod-labels
  # The two-minute mean of every GPU in the cluster, whatever the autoscaler's namespace and selector.
  external:
    - name: {as: dcgm_gpu_utilization}
      seriesQuery: '{__name__=~"DCGM_FI_DEV_GPU_UTIL(_RATIO)?"}'
      metricsQuery: avg(avg_over_time(DCGM_FI_DEV_GPU_UTIL[2m]) or avg_over_time(DCGM_FI_DEV_GPU_UTIL_RATIO[2m]) * 100)
      resources: {namespaced: false}
    - name: {as: dcgm_gpu_memory_used}
      seriesQuery: '{__name__=~"DCGM_FI_DEV_FB_USED(_BYTES)?"}'
      metricsQuery: avg(avg_over_time(DCGM_FI_DEV_FB_USED[2m]) or avg_over_time(DCGM_FI_DEV_FB_USED_BYTES[2m]) / 1048576)
      resources: {namespaced: false}
    - name: {as: dcgm_gpu_power_usage}
      seriesQuery: '{__name__=~"DCGM_FI_DEV_(POWER_USAGE|BOARD_POWER_WATTS)"}'
      metricsQuery: avg(avg_over_time(DCGM_FI_DEV_POWER_USAGE[2m]) or avg_over_time(DCGM_FI_DEV_BOARD_POWER_WATTS[2m]))
      resources: {namespaced: false}
