fullnameOverride: nvsentinel

global:
  # A node that was tainted for a fault must stay watched.
  tolerations:
    - operator: Exists

# The chart's policy covers every pod in the namespace and admits only two metrics ports, which would cut off whatever
# else a running cluster has there.
networkPolicy:
  enabled: false
