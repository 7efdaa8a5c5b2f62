{{- if .Values.dashboards.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "tiffin.metadata" (list . "dashboards") | nindent 2 }}
    {{- with .Values.dashboards.labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  {{- range $path, $_ := .Files.Glob (printf "observability/dashboards/%s.json" (include "tiffin.isMarketplace" . | empty | ternary "{pipeline,sagas}" "*")) }}
  tiffin-{{ base $path }}: {{ $.Files.Get $path | toJson }}
  {{- end }}
{{- end }}
