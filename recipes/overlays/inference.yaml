apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: inference
spec:
  criteria: {intent: inference}
  componentRefs:
    - name: agentgateway-crds
    - name: agentgateway
      valuesFile: components/agentgateway/values.yaml
      manifestFiles: [components/agentgateway/manifests/inference-gateway.yaml]
      dependencyRefs: [agentgateway-crds]
      # A prerequisite: the Gateway API belongs to the cluster, and no chart here installs it.
      crds:
        - gatewayclasses.gateway.networking.k8s.io
        - gateways.gateway.networking.k8s.io
        - grpcroutes.gateway.networking.k8s.io
        - httproutes.gateway.networking.k8s.io
        - referencegrants.gateway.networking.k8s.io
