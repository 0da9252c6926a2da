global:
  # Workers find each other through the API server and talk over TCP and ZeroMQ.
  etcd: {install: false}
  nats: {install: false}
  grove: {install: true}
  # KAI is a component of its own. This creates Dynamo's queues in it.
  kai-scheduler: {install: false, enabled: true}

dynamo-operator:
  discoveryBackend: kubernetes
  dynamo:
    metrics:
      # The operator copies this text into every Dynamo pod, so any other spelling of it restarts all running models.
      prometheusEndpoint: http://kube-prometheus-prometheus.monitoring.svc.cluster.local:9090

etcd:
  # If it is turned on, Bitnami's chart otherwise refuses its image from a mirror.
  global:
    security: {allowInsecureImages: true}

grove:
  deployment:
    # The chart's own list. It is here so that --image-registry can change the image and keep the name.
    env:
      - {name: GROVE_INIT_CONTAINER_IMAGE, value: ghcr.io/ai-dynamo/grove/grove-initc}
