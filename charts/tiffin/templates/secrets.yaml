{{- /* One template, because the last two resources repeat values that are generated for the first. */}}
{{- $digests := list }}
{{- $connectors := dict }}
{{- $unread := list }}
{{- range $name, $hasDatabase := include "tiffin.services" . | fromJson }}
{{- if $hasDatabase }}
{{- $values := include "tiffin.values" (list $ $name) | fromJson }}
{{- $data := dict }}
{{- range $key := list "database-password" "cdc-password" "internal-token" }}
  {{- $_ := set $data $key (include "tiffin.credential" (list $ $name $key)) }}
{{- end }}
{{- $token := get $data "internal-token" }}
{{- $why := printf "services.%s.internalTokenSha256 is required: Helm cannot read internal-token from the Secret %s" $name $values.existingSecret }}
{{- $digest := $values.internalTokenSha256 | default (ternary "" (sha256sum $token) (empty $token)) | required $why }}
{{- $digests = append $digests (printf "%s=%s" $name $digest) }}
{{- with get $data "cdc-password" }}{{ $_ := set $connectors $name . }}{{ else }}{{ $unread = append $unread $name }}{{ end }}
{{- if not $values.existingSecret }}
---
{{ include "tiffin.secret" (list $ $name $data) }}
{{- end }}
{{- end }}
{{- end }}
{{- if not .Values.monitor.existingSecret }}
---
{{ include "tiffin.secret" (list . "monitor" (dict "database-password" (include "tiffin.credential" (list . "monitor" "database-password")))) }}
{{- end }}
{{- if $connectors }}
{{- with $unread }}
  {{- fail (printf "Helm cannot read the cdc-password of %s. Supply every service's Secret and the connectors' own, or none" (join ", " .)) }}
{{- end }}
---
{{ include "tiffin.secret" (list . "connectors" $connectors) }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "tiffin.metadata" (list . "callers") | nindent 2 }}
data:
  digests: {{ join "," $digests | quote }}
