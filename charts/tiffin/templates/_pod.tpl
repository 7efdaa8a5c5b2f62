{{/* (list $ NAME): the part of a Pod's spec that every workload has. */}}
{{- define "tiffin.pod" -}}
{{- $ := first . }}{{ $values := include "tiffin.values" . | fromJson -}}
{{- /* The links would set TIFFIN_PORT and the like to a Service's address. */ -}}
enableServiceLinks: false
automountServiceAccountToken: {{ eq (last .) "monitor" }}
securityContext: {{- toYaml $.Values.podSecurityContext | nindent 2 }}
{{- with $.Values.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $field := list "nodeSelector" "tolerations" "affinity" }}
{{- with get $values $field }}
{{ $field }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- with include "tiffin.certificates" . | fromJson }}
volumes:
  {{- range $server, $secret := . }}
  - name: {{ $server }}-ca
    secret:
      secretName: {{ $secret.name }}
      {{- with $secret.key }}
      items: [{ key: {{ quote . }}, path: ca.crt }]
      {{- end }}
  {{- end }}
{{- end }}
{{- end -}}

{{/* (list $ NAME): the part of a container that every workload has. */}}
{{- define "tiffin.container" -}}
{{- $ := first . }}{{ $values := include "tiffin.values" . | fromJson -}}
name: {{ last . }}
image: {{ printf "%s:%s" (required "image.repository is required" $values.image.repository) $values.image.tag | quote }}
imagePullPolicy: {{ $values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext: {{- toYaml $.Values.securityContext | nindent 2 }}
resources: {{- toYaml $values.resources | nindent 2 }}
{{- with include "tiffin.certificates" . | fromJson }}
volumeMounts:
  {{- range $server, $_ := . }}
  - { name: {{ $server }}-ca, mountPath: /etc/tiffin/{{ $server }}, readOnly: true }
  {{- end }}
{{- end }}
{{- end -}}

{{/* (list $ NAME): the CA Secrets that it mounts, by folder. */}}
{{- define "tiffin.certificates" -}}
{{- $ := first . }}{{ $given := dict -}}
{{- range $server := list "postgres" "kafka" -}}
  {{- with (get $.Values $server).caSecret }}{{ if .name }}{{ $_ := set $given $server . }}{{ end }}{{ end -}}
{{- end -}}
{{- range include "tiffin.ownServers" . | fromJson -}}
  {{- with .caSecret }}{{ if .name }}{{ $_ := set $given (include "tiffin.ownCaFolder" .) . }}{{ end }}{{ end -}}
{{- end -}}
{{- toJson $given -}}
{{- end -}}

{{- define "tiffin.env.settings" -}}
{{- range $variable, $value := (include "tiffin.values" . | fromJson).settings }}
{{- include "tiffin.env.value" (list $variable $value) }}
{{- end }}
{{- range $variable, $from := (include "tiffin.values" . | fromJson).secretEnv }}
{{- include "tiffin.env.secret" (list $variable $from.name $from.key) }}
{{- end }}
{{- end -}}
