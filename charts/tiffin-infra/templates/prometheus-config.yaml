apiVersion: v1
kind: ConfigMap
{{ include "infra.metadata" (list . "prometheus") }}
data:
  prometheus.yml: |
    global: { scrape_interval: {{ .Values.prometheus.scrapeInterval }}, evaluation_interval: 10s }
    rule_files: ['*.yaml']
    scrape_configs:
      - job_name: tiffin
        honor_labels: true
        kubernetes_sd_configs:
          - { role: pod, namespaces: { names: [{{ .Release.Namespace }}] } }
        relabel_configs:
          - action: keep
            source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name, __meta_kubernetes_pod_container_port_name]
            regex: tiffin;internal
          - { target_label: app, replacement: tiffin }
          - { target_label: component, source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_component] }
  {{- (.Files.Glob (printf "observability/rules/%s.yaml" (include "infra.isMarketplace" . | empty | ternary "{cdc,messages,sagas,services}" "*"))).AsConfig | nindent 2 }}
