{{/* (list VARIABLE VALUE). An empty value is left out. */}}
{{- define "tiffin.env.value" -}}
{{- $value := last . }}
{{- if and (not (kindIs "invalid" $value)) (ne (toString $value) "") }}
- name: {{ first . }}
  {{- /* Helm reads numbers as floats, and would print a million as 1e+06. */}}
  value: {{ ternary (toJson $value) (toString $value) (kindIs "float64" $value) | quote }}
{{- end }}
{{- end -}}

{{/* (list VARIABLE SECRET KEY) */}}
{{- define "tiffin.env.secret" }}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }} }
{{- end -}}

{{/* (list $ SERVICE KEY): one of a service's own credentials, as in TIFFIN_ORDER_DATABASE_PASSWORD. */}}
{{- define "tiffin.env.credential" -}}
{{- $variable := printf "TIFFIN_%s_%s" (index . 1) (index . 2) | upper | replace "-" "_" }}
{{- include "tiffin.env.secret" (list $variable (include "tiffin.secretName" (initial .)) (last .)) }}
{{- end -}}

{{/* How to reach PostgreSQL and Kafka. */}}
{{- define "tiffin.env.servers" -}}
{{- $ := first . }}{{ $name := last . }}
{{- include "tiffin.env.value" (list "TIFFIN_TRANSPORT" $.Values.transport) }}
{{- include "tiffin.env.databases" . }}
{{- with $.Values.kafka }}
{{- include "tiffin.env.value" (list "TIFFIN_KAFKA_BROKERS" (required "kafka.brokers is required" .brokers)) }}
{{- include "tiffin.env.value" (list "TIFFIN_KAFKA_TLS" .tls) }}
{{- if .caSecret.name }}{{ include "tiffin.env.value" (list "TIFFIN_KAFKA_CA_FILE" (print "/etc/tiffin/kafka" (ternary "" "/ca.crt" (empty .caSecret.key)))) }}{{ end }}
{{- if .sasl.mechanism }}
{{- include "tiffin.env.value" (list "TIFFIN_KAFKA_SASL_MECHANISM" .sasl.mechanism) }}
{{- include "tiffin.env.value" (list "TIFFIN_KAFKA_USERNAME" (replace "%service%" $name .sasl.username)) }}
{{- include "tiffin.env.secret" (list "TIFFIN_KAFKA_PASSWORD" (replace "%service%" $name .sasl.passwordSecret.name) .sasl.passwordSecret.key) }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "tiffin.env.connect" -}}
{{- if eq .Values.transport "kafka" }}
{{- with .Values.connect }}
{{- if .urlSecret.name }}{{ include "tiffin.env.secret" (list "TIFFIN_CONNECT_URL" .urlSecret.name .urlSecret.key) }}
{{- else }}{{ include "tiffin.env.value" (list "TIFFIN_CONNECT_URL" (required "connect.url is required" .url)) }}
{{- end }}
{{- end }}
{{- end }}
{{- include "tiffin.env.value" (list "TIFFIN_DATABASE_ADMIN_DATABASE" .Values.postgres.admin.database) }}
{{- end -}}

{{/* What every long-running component has. */}}
{{- define "tiffin.env.process" -}}
{{- $ := first . }}{{ $urls := list }}
{{- range $service, $hasDatabase := include "tiffin.services" $ | fromJson }}
  {{- if $hasDatabase }}{{ $urls = append $urls (printf "%s=http://%s:9000" $service (include "tiffin.name" (list $ $service))) }}{{ end }}
{{- end }}
{{- include "tiffin.env.value" (list "TIFFIN_HOST" "0.0.0.0") }}
{{- include "tiffin.env.value" (list "TIFFIN_PORT" "9000") }}
{{- include "tiffin.env.value" (list "TIFFIN_VERSION" (include "tiffin.values" . | fromJson).image.tag) }}
{{- include "tiffin.env.value" (list "TIFFIN_SERVICE_URLS" (join "," $urls)) }}
{{- end -}}

{{- define "tiffin.env.service" -}}
{{- $ := first . }}{{ $name := last . }}
{{- include "tiffin.env.servers" . }}
{{- include "tiffin.env.credential" (list $ $name "database-password") }}
{{- include "tiffin.env.credential" (list $ $name "internal-token") }}
- name: TIFFIN_INTERNAL_CALLERS
  valueFrom:
    configMapKeyRef: { name: {{ include "tiffin.name" (list $ "callers") }}, key: digests }
{{- with $.Values.oidc }}
{{- include "tiffin.env.value" (list "TIFFIN_JWT_ISSUER" (required "oidc.issuer is required" .issuer)) }}
{{- include "tiffin.env.value" (list "TIFFIN_JWT_AUDIENCE" (required "oidc.audience is required" .audience)) }}
{{- include "tiffin.env.value" (list "TIFFIN_JWKS_URL" .jwksUrl) }}
{{- include "tiffin.env.value" (list "TIFFIN_JWT_ROLE_CLAIM" .roleClaim) }}
{{- end }}
{{- end -}}

{{- define "tiffin.env.gateway" -}}
{{- include "tiffin.env.value" (list "TIFFIN_PUBLIC_PORT" "8080") }}
{{- include "tiffin.env.value" (list "TIFFIN_CORS_ORIGINS" (join "," .Values.corsOrigins)) }}
{{- end -}}

{{- define "tiffin.env.monitor" -}}
{{- include "tiffin.env.servers" (list . "monitor") }}
{{- include "tiffin.env.connect" . }}
{{- include "tiffin.env.credential" (list . "monitor" "database-password") }}
{{- include "tiffin.env.value" (list "TIFFIN_LEASE_NAME" (include "tiffin.name" (list . "monitor"))) }}
{{- include "tiffin.env.value" (list "TIFFIN_LEASE_NAMESPACE" .Release.Namespace) }}
- name: TIFFIN_POD_NAME
  valueFrom:
    fieldRef: { fieldPath: metadata.name }
{{- end -}}

{{- define "tiffin.env.provision" -}}
{{- include "tiffin.env.servers" (list . "provision") }}
{{- include "tiffin.env.connect" . }}
{{- with .Values.postgres.admin }}
{{- include "tiffin.env.value" (list "TIFFIN_DATABASE_ADMIN_USER" .user) }}
{{- include "tiffin.env.secret" (list "TIFFIN_DATABASE_ADMIN_PASSWORD" (required "postgres.admin.passwordSecret.name is required" .passwordSecret.name) .passwordSecret.key) }}
{{- end }}
{{- include "tiffin.env.value" (list "TIFFIN_CONNECT_DATABASE_URL" (.Values.connect.databaseUrl | default (include "tiffin.urlForConnect" .Values.postgres))) }}
{{- include "tiffin.env.value" (list "TIFFIN_CONNECT_PASSWORD_REFERENCE" .Values.connect.passwordReference) }}
{{- if not .Values.settings.TIFFIN_PROVISION_WAIT }}{{ include "tiffin.env.value" (list "TIFFIN_PROVISION_WAIT" "15m") }}{{ end }}
{{- include "tiffin.env.value" (list "TIFFIN_TOPIC_PARTITIONS" .Values.kafka.partitions) }}
{{- include "tiffin.env.value" (list "TIFFIN_TOPIC_REPLICAS" (.Values.kafka.replicationFactor | default "")) }}
{{- include "tiffin.env.credential" (list . "monitor" "database-password") }}
{{- range $service, $hasDatabase := include "tiffin.services" . | fromJson }}
{{- if $hasDatabase }}
{{- include "tiffin.env.credential" (list $ $service "database-password") }}
{{- include "tiffin.env.credential" (list $ $service "cdc-password") }}
{{- end }}
{{- end }}
{{- end -}}
