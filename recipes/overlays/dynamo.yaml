apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: dynamo
spec:
  base: inference
  criteria: {platform: dynamo}
  componentRefs:
    - name: dynamo-crds
    - name: dynamo-platform
      valuesFile: components/dynamo-platform/values.yaml
      dependencyRefs: [cert-manager, dynamo-crds, kai-scheduler, kube-prometheus-stack]
      readiness:
        namespace: dynamo-system
        workloads:
          - {kind: Deployment, name: dynamo-platform-dynamo-operator-controller-manager}
          - {kind: Deployment, name: grove-operator}
