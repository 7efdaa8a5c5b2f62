{{- range $name, $_ := include "tiffin.deployed" . | fromJson }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "tiffin.metadata" (list $ $name) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "tiffin.selector" (list $ $name) | nindent 6 }}
{{- end }}
