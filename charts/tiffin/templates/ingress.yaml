{{- with .Values.ingress }}
{{- if .enabled }}
{{- $host := required "ingress.host is required" .host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "tiffin.metadata" (list $ "gateway") | nindent 2 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with .tlsSecretName }}
  tls: [{ hosts: [{{ quote $host }}], secretName: {{ . }} }]
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ include "tiffin.name" (list $ "gateway") }}, port: { name: public } }
{{- end }}
{{- end }}
