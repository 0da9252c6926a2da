fullnameOverride: nvsentinel

global:
  # A node that was tainted for a fault must stay watched.
  tolerations:
    - operator: Exists
