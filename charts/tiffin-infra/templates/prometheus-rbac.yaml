{{- $it := list . "prometheus" }}
apiVersion: v1
kind: ServiceAccount
{{ include "infra.metadata" $it }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "infra.metadata" $it }}
rules:
  - { apiGroups: [''], resources: [pods], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "infra.metadata" $it }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "infra.name" $it }} }
subjects:
  - { kind: ServiceAccount, name: {{ include "infra.name" $it }}, namespace: {{ .Release.Namespace }} }
