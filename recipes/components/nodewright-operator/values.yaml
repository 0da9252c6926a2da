# The names that the objects had under the skyhook-operator chart.
fullnameOverride: skyhook-operator

# For packages that state no resources, such as the one that installs tuned.
limitRange:
  default: {cpu: "1", memory: 1Gi}
