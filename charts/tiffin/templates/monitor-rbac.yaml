{{- $it := list . "monitor" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "tiffin.metadata" $it | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "tiffin.metadata" $it | nindent 2 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ include "tiffin.name" $it }}]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "tiffin.metadata" $it | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "tiffin.name" $it }} }
subjects:
  - { kind: ServiceAccount, name: {{ include "tiffin.name" $it }}, namespace: {{ .Release.Namespace }} }
