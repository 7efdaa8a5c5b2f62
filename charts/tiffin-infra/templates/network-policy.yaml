# Kafka and Connect have no login here, so nothing outside the namespace may reach them. A port forward still can.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "infra.metadata" (list . "namespace-only") }}
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/instance: {{ .Release.Name }} }
  policyTypes: [Ingress]
  ingress:
    - from: [{ podSelector: {} }]
