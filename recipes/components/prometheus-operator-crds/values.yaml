crds:
  annotations:
    # Otherwise an uninstall deletes every Prometheus, monitor and rule in the cluster.
    helm.sh/resource-policy: keep
