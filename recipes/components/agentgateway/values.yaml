fullnameOverride: agentgateway

# Lets an HTTPRoute name an InferencePool.
inferenceExtension:
  enabled: true
