{{- define "tiffin.secretName" -}}
{{ (include "tiffin.values" . | fromJson).existingSecret | default (include "tiffin.name" .) }}
{{- end -}}

{{/*
(list $ NAME KEY): the value that the cluster has. Failing that, it is derived from the seed, or random. It is empty
for a user's own Secret that Helm cannot read. Each call may give another random value, so secrets.yaml asks once.
*/}}
{{- define "tiffin.credential" -}}
{{- $ := first . }}{{ $key := last . }}{{ $owner := initial . -}}
{{- $stored := dig "data" $key "" (lookup "v1" "Secret" $.Release.Namespace (include "tiffin.secretName" $owner)) -}}
{{- if or $stored (include "tiffin.values" $owner | fromJson).existingSecret -}}
  {{- b64dec $stored -}}
{{- else if $.Values.secrets.seed -}}
  {{- printf "%s/%s/%s" (last $owner) $key $.Values.secrets.seed | sha512sum | trunc 48 -}}
{{- else -}}
  {{- randAlphaNum 40 -}}
{{- end -}}
{{- end -}}

{{/* (list $ NAME DATA). It outlives the release, like the databases that it opens. */}}
{{- define "tiffin.secret" -}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "tiffin.metadata" (initial .) | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
data:
  {{- range $key, $value := last . }}
  {{ $key }}: {{ b64enc $value }}
  {{- end }}
{{- end -}}
