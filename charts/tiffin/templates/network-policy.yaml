{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "tiffin.metadata" (list . "internal") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "tiffin.releaseSelector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 9000 }]
      from:
        - podSelector:
            matchLabels: {{- include "tiffin.releaseSelector" . | nindent 14 }}
        {{- with .Values.networkPolicy.metricsFrom }}{{ toYaml . | nindent 8 }}{{ end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "tiffin.metadata" (list . "gateway") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "tiffin.selector" (list . "gateway") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
      {{- with .Values.networkPolicy.gatewayFrom }}
      from:
        - podSelector:
            matchLabels: {{- include "tiffin.releaseSelector" $ | nindent 14 }}
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
