# kind nodes are containers: the host owns the driver and the GPUs' MIG layout, and the nodes bring their own toolkit.
driver:
  enabled: false
toolkit:
  enabled: false
gdrcopy:
  enabled: false
migManager:
  enabled: false
dcgm:
  enabled: false
