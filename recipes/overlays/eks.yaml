apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: eks
spec:
  criteria: {service: eks}
  componentRefs:
    - name: aws-ebs-csi-driver
      valuesFile: components/aws-ebs-csi-driver/values.yaml
    - name: aws-efa
      valuesFile: components/aws-efa/values.yaml
    - name: kube-prometheus-stack
      valuesFile: components/kube-prometheus-stack/values-persistent.yaml
      dependencyRefs: [aws-ebs-csi-driver, prometheus-operator-crds]
      overrides:
        prometheus:
          prometheusSpec:
            storageSpec:
              volumeClaimTemplate:
                spec: {storageClassName: gp2}
