# The DaemonSet's name and immutable selector follow this value.
fullnameOverride: aws-efa-k8s-device-plugin

tolerations:
  - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
