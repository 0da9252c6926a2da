apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: dynamo
spec:
  base: inference
  criteria: {platform: dynamo}
  componentRefs:
    - name: kai-scheduler
      manifestFiles: [components/kai-scheduler/manifests/read-dynamo-deployments.yaml]
    - name: dynamo-platform
      valuesFile: components/dynamo-platform/values.yaml
      dependencyRefs: [cert-manager, kai-scheduler, kube-prometheus-stack]
      readiness:
        namespace: dynamo-system
        workloads:
          - {kind: Deployment, name: dynamo-platform-dynamo-operator-controller-manager, minReplicas: 1, condition: dynamo-operator.enabled}
          - {kind: Deployment, name: grove-operator, minReplicas: 1, condition: global.grove.install}
          - {kind: StatefulSet, name: dynamo-platform-etcd, minReplicas: 1, optional: true}
          - {kind: StatefulSet, name: dynamo-platform-nats, minReplicas: 1, optional: true}
        resources:
          - {group: apiextensions.k8s.io, kind: CustomResourceDefinition, name: dynamographdeployments.nvidia.com, conditions: [Established]}
