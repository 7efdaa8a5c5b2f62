{{/* Helpers that take one argument take the root. The others take (list $ NAME). */}}

{{/* The services, found by their folders, each with whether it has a database. */}}
{{- define "tiffin.services" -}}
{{- $found := dict -}}
{{- range $path, $_ := .Files.Glob "services/*/package.json" -}}
  {{- $name := $path | dir | base -}}
  {{- $_ := set $found $name (gt (len ($.Files.Glob (printf "services/%s/migrations/*" $name))) 0) -}}
{{- end -}}
{{- range $name, $_ := .Values.services -}}
  {{- if not (hasKey $found $name) -}}
    {{- fail (printf "services.%s is not a service. They are: %s" $name (keys $found | sortAlpha | join ", ")) -}}
  {{- end -}}
{{- end -}}
{{- toJson $found -}}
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
