operator:
  fullnameOverride: network-operator

# A cluster has one Node Feature Discovery, and gpu-operator brings it.
nfd:
  enabled: false
