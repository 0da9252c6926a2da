{{- $values := index .Values "agentgateway" | default dict }}
apiVersion: agentgateway.dev/v1alpha1
kind: AgentgatewayParameters
metadata:
  name: inference-gateway
  namespace: {{ .Release.Namespace }}
spec:
  service:
    spec:
      # The listener has neither TLS nor authentication, so it stays inside the cluster unless asked otherwise.
      type: {{ dig "gateway" "serviceType" "ClusterIP" $values | quote }}
  {{- with pick $values "nodeSelector" "tolerations" }}
  # The proxy runs where the controller does.
  deployment:
    spec:
      template:
        spec: {{ toJson . }}
  {{- end }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: inference-gateway
  namespace: {{ .Release.Namespace }}
spec:
  gatewayClassName: agentgateway
  infrastructure:
    parametersRef: {group: agentgateway.dev, kind: AgentgatewayParameters, name: inference-gateway}
  listeners:
    - name: http
      protocol: HTTP
      port: 80
      allowedRoutes:
        namespaces: {from: All}
