{{- range $name, $_ := include "tiffin.deployed" . | fromJson }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "tiffin.metadata" (list $ $name) | nindent 2 }}
spec:
  selector: {{- include "tiffin.selector" (list $ $name) | nindent 4 }}
  ports:
    {{- if eq $name "gateway" }}
    - { name: public, port: 8080, targetPort: public }
    {{- end }}
    - { name: internal, port: 9000, targetPort: internal }
{{- end }}
