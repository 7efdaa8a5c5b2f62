{{- $stored := lookup "v1" "Secret" .Release.Namespace .Release.Name }}
{{- $prefixes := dict "postgres-password" "" "grafana-password" "" "signing-secret" "" }}
{{- if include "infra.isMarketplace" . }}
{{- $prefixes = merge (dict "stripe-key" "sk_test_" "stripe-webhook-secret" "whsec_") $prefixes }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  annotations:
    # The volumes outlive the release too.
    helm.sh/resource-policy: keep
data:
  {{- range $key, $prefix := $prefixes }}
  {{- $new := ternary (randAlphaNum 40) (print $key "/" $.Values.secrets.seed | sha512sum | trunc 48) (empty $.Values.secrets.seed) }}
  {{ $key }}: {{ dig "data" $key (print $prefix $new | b64enc) $stored }}
  {{- end }}
