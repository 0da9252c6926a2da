# An NRI plugin that gives the tcpxo-daemon sidecar the devices that its pod's annotations list.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: device-injector
  namespace: {{ .Release.Namespace }}
  labels: {k8s-app: device-injector}
spec:
  selector:
    matchLabels: {k8s-app: device-injector}
  template:
    metadata:
      labels: {k8s-app: device-injector}
    spec:
      nodeSelector: {cloud.google.com/gke-accelerator: nvidia-h100-mega-80gb}
      tolerations: [{operator: Exists}]
      priorityClassName: system-node-critical
      automountServiceAccountToken: false
      hostNetwork: true
      hostPID: true
      containers:
        - name: device-injector
          image: gcr.io/gke-release/nri-device-injector@sha256:6e79483d52abdc28454bf186320b10a56b0f117a10e8d65d5c74dbb821a76970
          securityContext: {privileged: true}
          resources:
            requests: {cpu: 150m}
          volumeMounts:
            - {name: nri, mountPath: /var/run/nri}
            - {name: dev, mountPath: /dev}
      volumes:
        - {name: nri, hostPath: {path: /var/run/nri}}
        - {name: dev, hostPath: {path: /dev}}
