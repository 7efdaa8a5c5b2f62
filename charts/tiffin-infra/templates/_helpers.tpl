{{/* A helper takes (list $ NAME ...). */}}

{{/* Takes the root, and is empty in another app. A release that is upgraded with --reuse-values may lack the value. */}}
{{- define "infra.isMarketplace" -}}
{{ if ne (toString .Values.marketplace) "false" }}true{{ end }}
{{- end -}}

{{- define "infra.name" -}}
{{ (first .).Release.Name }}-{{ index . 1 }}
{{- end -}}

{{- define "infra.labels" -}}
app.kubernetes.io/name: {{ index . 1 }}
app.kubernetes.io/instance: {{ (first .).Release.Name }}
{{- end -}}

{{- define "infra.metadata" -}}
metadata:
  name: {{ include "infra.name" . }}
  namespace: {{ (first .).Release.Namespace }}
  labels: {{- include "infra.labels" . | nindent 4 }}
{{- end -}}

{{/*
(list $ NAME KIND PORT USER): a Service, and its workload up to the first fields of the container. The caller goes on
from there. A StatefulSet has the volume `data`.
*/}}
{{- define "infra.server" -}}
{{- $ := first . }}{{ $name := index . 1 }}{{ $kind := index . 2 }}{{ $port := index . 3 }}{{ $user := index . 4 -}}
apiVersion: v1
kind: Service
{{ include "infra.metadata" . }}
spec:
  selector: {{- include "infra.labels" . | nindent 4 }}
  ports: [{ name: main, port: {{ $port }}, targetPort: main }]
---
apiVersion: apps/v1
kind: {{ $kind }}
{{ include "infra.metadata" . }}
spec:
  selector:
    matchLabels: {{- include "infra.labels" . | nindent 6 }}
  {{- if eq $kind "StatefulSet" }}
  serviceName: {{ include "infra.name" . }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: {{ $.Values.storage.size }} } }
        {{- with $.Values.storage.className }}
        storageClassName: {{ . }}
        {{- end }}
  {{- end }}
  template:
    metadata:
      labels: {{- include "infra.labels" . | nindent 8 }}
      {{- if has $name (list "prometheus" "grafana") }}
      annotations:
        checksum/config: {{ include (print $.Template.BasePath "/" $name "-config.yaml") $ | sha256sum }}
      {{- end }}
    spec:
      # These images take variables such as KAFKA_PORT for settings.
      enableServiceLinks: false
      automountServiceAccountToken: {{ eq $name "prometheus" }}
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ $user }}
        runAsGroup: {{ $user }}
        fsGroup: {{ $user }}
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $name }}
          image: {{ get $.Values.images $name | default $.Values.images.tiffin | quote }}
          imagePullPolicy: IfNotPresent
          ports: [{ name: main, containerPort: {{ $port }} }]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: 50m, memory: {{ get $.Values.memory $name }} }
            limits: { memory: {{ get $.Values.memory $name }} }
{{- end -}}

{{/* (list $ VARIABLE KEY) */}}
{{- define "infra.secretEnv" -}}
{ name: {{ index . 1 }}, valueFrom: { secretKeyRef: { name: {{ (first .).Release.Name }}, key: {{ index . 2 }} } } }
{{- end -}}
