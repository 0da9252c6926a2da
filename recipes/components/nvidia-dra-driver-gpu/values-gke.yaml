nvidiaDriverRoot: /home/kubernetes/bin/nvidia

# GKE refuses the chart's system priority class in a namespace that has no quota for it.
controller:
  priorityClassName: ""
kubeletPlugin:
  priorityClassName: ""
