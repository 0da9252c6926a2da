# Names that do not depend on the release's, for the readiness contract.
fullnameOverride: node-feature-discovery

worker:
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  config:
    sources:
      pci:
        # The GPU and Network Operators look for pci-<vendor>.present, on network and display controllers.
        deviceClassWhitelist: ["02", "0300", "0302"]
        deviceLabelFields: [vendor]
