{{- if .Values.grafana.enabled }}
apiVersion: v1
kind: ConfigMap
{{ include "infra.metadata" (list . "grafana") }}
data:
  datasources.yaml: |
    apiVersion: 1
    datasources:
      - name: Prometheus
        uid: prometheus
        type: prometheus
        access: proxy
        url: http://{{ include "infra.name" (list . "prometheus") }}:9090
        isDefault: true
        jsonData: { timeInterval: {{ .Values.prometheus.scrapeInterval }} }
  dashboards.yaml: |
    apiVersion: 1
    providers:
      - { name: tiffin, folder: Tiffin, type: file, options: { path: /etc/tiffin-dashboards } }
---
apiVersion: v1
kind: ConfigMap
{{ include "infra.metadata" (list . "dashboards") }}
data:
  {{- (.Files.Glob (printf "observability/dashboards/%s.json" (include "infra.isMarketplace" . | empty | ternary "{pipeline,sagas}" "*"))).AsConfig | nindent 2 }}
{{- end }}
