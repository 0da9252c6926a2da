# Each service's overlay names the storage class.
prometheus:
  prometheusSpec:
    # Drops the oldest data before the volume fills.
    retentionSize: 42GB
    storageSpec:
      volumeClaimTemplate:
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 50Gi}
