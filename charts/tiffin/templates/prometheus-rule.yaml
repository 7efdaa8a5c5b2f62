{{- with .Values.prometheusRule }}
{{- if .enabled }}
{{- $groups := list }}
{{- $runbooks := .runbooksUrl | default "docs/runbooks.md" }}
{{- range $path, $_ := $.Files.Glob (printf "observability/rules/%s.yaml" (include "tiffin.isMarketplace" $ | empty | ternary "{cdc,messages,sagas,services}" "*")) }}
  {{- $groups = concat $groups ($.Files.Get $path | replace "docs/runbooks.md" $runbooks | fromYaml).groups }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "tiffin.metadata" (list $ "alerts") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
{{- end }}
