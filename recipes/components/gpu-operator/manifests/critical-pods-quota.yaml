# Outside kube-system, GKE admits a pod of a system priority class only if a quota covers that class.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: critical-pods
  namespace: {{ .Release.Namespace }}
spec:
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [system-cluster-critical, system-node-critical]}
  hard:
    # Up to ten pods run on each GPU node. The quota is a permit, and is not meant to be reached.
    pods: "100k"
