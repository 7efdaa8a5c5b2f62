{{- with .Values.audit }}
{{- if .enabled }}
{{- $it := list $ "audit" }}
{{- if not (include "tiffin.isMarketplace" $) }}{{ fail "audit.enabled is for the marketplace alone" }}{{ end }}
{{- if not .secretEnv }}{{ fail "audit.secretEnv is required" }}{{ end }}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "tiffin.metadata" $it | nindent 2 }}
spec:
  schedule: {{ .schedule | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # Findings end it with 1, and another run would find the same.
      backoffLimit: 0
      template:
        metadata:
          labels: {{- include "tiffin.labels" $it | nindent 12 }}
        spec:
          {{- include "tiffin.pod" $it | nindent 10 }}
          restartPolicy: Never
          containers:
            - {{- include "tiffin.container" $it | nindent 14 }}
              args: [audit, --record, --url, 'http://{{ include "tiffin.name" (list $ "gateway") }}:8080']
              env:
                {{- range $variable, $value := merge (deepCopy .env) (dict "TIFFIN_JWT_AUDIENCE" $.Values.oidc.audience) }}{{ include "tiffin.env.value" (list $variable $value) | indent 16 }}{{ end }}
                {{- range $variable, $from := .secretEnv }}{{ include "tiffin.env.secret" (list $variable $from.name $from.key) | indent 16 }}{{ end }}
{{- end }}
{{- end }}
