{{- if and .Values.networkPolicy.enabled (.Values.networkPolicy.notificationEgress).enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "tiffin.metadata" (list . "notification") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "tiffin.selector" (list . "notification") | nindent 6 }}
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - to:
        - podSelector: {}
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: { cidr: '2000::/3' }
    {{- with .Values.networkPolicy.notificationEgress.also }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}
