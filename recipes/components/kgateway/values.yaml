fullnameOverride: kgateway

# Lets an HTTPRoute name an InferencePool.
inferenceExtension:
  enabled: true
