{{- range $name, $hasDatabase := include "tiffin.deployed" . | fromJson }}
{{- $it := list $ $name }}
{{- $values := include "tiffin.values" $it | fromJson }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "tiffin.metadata" $it | nindent 2 }}
spec:
  {{- if not $values.autoscaling.enabled }}
  replicas: {{ $values.replicas }}
  {{- end }}
  progressDeadlineSeconds: 1860
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- include "tiffin.selector" $it | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tiffin.labels" $it | nindent 8 }}
      {{- with $values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "tiffin.pod" $it | nindent 6 }}
      {{- if eq $name "monitor" }}
      serviceAccountName: {{ include "tiffin.name" $it }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "tiffin.selector" $it | nindent 14 }}
      containers:
        - {{- include "tiffin.container" $it | nindent 10 }}
          args: {{ ternary (list "monitor") (list "serve" $name) (eq $name "monitor") | toJson }}
          ports:
            - { name: internal, containerPort: 9000 }
            {{- if eq $name "gateway" }}
            - { name: public, containerPort: 8080 }
            {{- end }}
          env:
            {{- include "tiffin.env.process" $it | indent 12 }}
            {{- if $hasDatabase }}{{ include "tiffin.env.service" $it | indent 12 }}{{ end }}
            {{- if has $name (list "gateway" "monitor") }}{{ include (print "tiffin.env." $name) $ | indent 12 }}{{ end }}
            {{- if include "tiffin.isMarketplace" $ }}{{ include "tiffin.env.marketplace" $it | indent 12 }}{{ end }}
            {{- include "tiffin.env.settings" $it | indent 12 }}
          # An install or a rollout goes on once a replica has migrated and its messages flow. It has 30 minutes.
          startupProbe:
            httpGet: { path: /readyz, port: internal }
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 900
          # After that it keeps its traffic while Kafka is away, since the outbox holds what it accepts.
          readinessProbe:
            httpGet: { path: '/readyz?for=requests', port: internal }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: internal }
            periodSeconds: 10
            timeoutSeconds: 5
          # Requests still arrive until every node has heard that the Pod is leaving.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
{{- end }}
