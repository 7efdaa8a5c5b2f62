{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "tiffin.metadata" (list . "metrics") | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "tiffin.releaseSelector" . | nindent 6 }}
  endpoints:
    - port: internal
      interval: {{ .Values.serviceMonitor.interval }}
      # Keeps our `service` label from being replaced by the Kubernetes Service's name.
      honorLabels: true
      relabelings:
        - { targetLabel: app, replacement: tiffin }
        - { targetLabel: component, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component] }
{{- end }}
