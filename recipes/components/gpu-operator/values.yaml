node-feature-discovery:
  # Names that do not depend on the release's, for the readiness contract.
  fullnameOverride: node-feature-discovery

operator:
  # It caches every node. NVIDIA measured 3.4Gi at 2,500 nodes, and the chart's limit is 350Mi.
  resources:
    limits: {memory: 8Gi}

driver:
  # The long-term support branch, at the version that the pinned operator lists. The chart's default, 595, breaks EFA on
  # GB200 and GB300.
  version: "580.173.02"
  # GB200 runs only with the open modules, and GPUDirect RDMA over DMA-BUF needs them too.
  kernelModuleType: open
  # NVIDIA requires this one beside the DRA driver. The chart's default is older, to spare other clusters a restart.
  manager: {version: v0.12.2}

toolkit:
  env:
    # Otherwise a pod that asked for no GPU can take all of them by setting NVIDIA_VISIBLE_DEVICES.
    - {name: ACCEPT_NVIDIA_VISIBLE_DEVICES_ENVVAR_WHEN_UNPRIVILEGED, value: "false"}

gdrcopy:
  enabled: true

# NVSentinel's GPU health monitor connects to this host engine.
dcgm:
  enabled: true

dcgmExporter:
  serviceMonitor:
    enabled: true
    # Keeps `pod` and `namespace` as those of the pod that uses the GPU, which the adapter's rules select on.
    honorLabels: true
