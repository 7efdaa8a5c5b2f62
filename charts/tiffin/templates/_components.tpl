{{/* Helpers that take one argument take the root. The others take (list $ NAME). */}}

{{/* Empty in another app. A release that is upgraded with --reuse-values may lack the value. */}}
{{- define "tiffin.isMarketplace" -}}
{{ if ne (toString .Values.marketplace) "false" }}true{{ end }}
{{- end -}}

{{/* The services, each with whether it has a database. */}}
{{- define "tiffin.services" -}}
{{- if include "tiffin.isMarketplace" . }}{{ include "tiffin.marketplace.services" . }}{{ else }}
  {{- $named := dict -}}
  {{- range keys .Values.services }}{{ $_ := set $named . true }}{{ end -}}
  {{- if not (omit $named "gateway") }}{{ fail "services is required: name each of the app's services under it" }}{{ end -}}
  {{- set $named "gateway" false | toJson -}}
{{- end -}}
{{- end -}}

{{/* Everything that has a Deployment, in the same form. */}}
{{- define "tiffin.deployed" -}}
{{- set (include "tiffin.services" . | fromJson) "monitor" false | toJson -}}
{{- end -}}

{{/* A component's own values over the defaults. */}}
{{- define "tiffin.values" -}}
{{- $ := first . }}{{ $name := last . -}}
{{- $values := merge (dict "image" (deepCopy $.Values.image) "settings" (deepCopy $.Values.settings)) (deepCopy $.Values.defaults) -}}
{{- $own := get $.Values.services $name | default dict -}}
{{- if has $name (list "monitor" "provision") -}}
  {{- $own = merge (dict "autoscaling" (dict "enabled" false)) (get $.Values $name) -}}
{{- end -}}
{{- $values = mergeOverwrite $values (deepCopy $own) -}}
{{- if kindIs "float64" $values.image.tag }}{{ fail (printf "The image.tag of %s was read as a number: put it in quotes" $name) }}{{ end -}}
{{- $_ := set $values.image "tag" ($values.image.tag | default $.Chart.AppVersion | toString) -}}
{{- toJson $values -}}
{{- end -}}

{{- define "tiffin.name" -}}
{{ (first .).Release.Name }}-{{ last . }}
{{- end -}}

{{- define "tiffin.releaseSelector" -}}
app.kubernetes.io/name: tiffin
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end -}}

{{- define "tiffin.selector" -}}
{{ include "tiffin.releaseSelector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* No chart version is among them, so a new chart restarts only what it changes. */}}
{{- define "tiffin.labels" -}}
{{ include "tiffin.selector" . }}
app.kubernetes.io/part-of: tiffin
{{- end -}}

{{- define "tiffin.metadata" -}}
name: {{ include "tiffin.name" . }}
namespace: {{ (first .).Release.Namespace }}
labels: {{- include "tiffin.labels" . | nindent 2 }}
{{- end -}}
