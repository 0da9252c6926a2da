# The readiness contract relies on the names that these give.
fullnameOverride: kubeflow-trainer
jobset:
  fullnameOverride: jobset

manager:
  resources:
    requests: {cpu: 100m, memory: 256Mi}
