{{/* What the marketplace has, and another app does not. */}}

{{/* Its services, found by their folders, each with whether it has a database. */}}
{{- define "tiffin.marketplace.services" -}}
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

{{/* (list $ NAME) */}}
{{- define "tiffin.env.marketplace" -}}
{{- $ := first . }}{{ $name := last . }}
{{- /* Their defaults suit few installations, and the currency is pinned at the first start. */}}
{{- range list "TIFFIN_CURRENCY" "TIFFIN_TIME_ZONE" }}
  {{- $_ := required (printf "settings.%s is required" .) (get $.Values.settings .) }}
{{- end }}
{{- if has $name $.Values.stripe.services }}{{ include "tiffin.env.stripe" $ }}{{ end }}
{{- if eq $name "gateway" }}{{ include "tiffin.env.webApp" $ }}{{ end }}
{{- if has $name (list "notification" "settlement") }}{{ include (print "tiffin.env." $name) $ }}{{ end }}
{{- end -}}

{{- define "tiffin.env.stripe" -}}
{{- with .Values.stripe }}
{{- include "tiffin.env.secret" (list "TIFFIN_STRIPE_KEY" (required "stripe.keySecret.name is required" .keySecret.name) .keySecret.key) }}
{{- with .webhookSecret }}{{ if .name }}{{ include "tiffin.env.secret" (list "TIFFIN_STRIPE_WEBHOOK_SECRET" .name .key) }}{{ end }}{{ end }}
{{- include "tiffin.env.value" (list "TIFFIN_STRIPE_URL" .url) }}
{{- end }}
{{- end -}}

{{- define "tiffin.env.webApp" -}}
{{- with .Values.oidc }}
{{- include "tiffin.env.value" (list "TIFFIN_JWT_ISSUER" .issuer) }}
{{- include "tiffin.env.value" (list "TIFFIN_JWT_AUDIENCE" .audience) }}
{{- include "tiffin.env.value" (list "TIFFIN_JWT_ROLE_CLAIM" .roleClaim) }}
{{- include "tiffin.env.value" (list "TIFFIN_OIDC_CLIENT_ID" .clientId) }}
{{- include "tiffin.env.value" (list "TIFFIN_OIDC_SCOPE" .scope) }}
{{- end }}
{{- with .Values.stripe }}
{{- include "tiffin.env.value" (list "TIFFIN_STRIPE_PUBLISHABLE_KEY" .publishableKey) }}
{{- if .sandbox }}{{ include "tiffin.env.value" (list "TIFFIN_SANDBOX_URL" (required "stripe.sandbox needs stripe.url" .url)) }}{{ end }}
{{- end }}
{{- end -}}

{{- define "tiffin.publicUrl" -}}
{{- if .Values.publicUrl }}{{ .Values.publicUrl }}
{{- else if and .Values.ingress.enabled .Values.ingress.host }}https://{{ .Values.ingress.host }}
{{- else if and .Values.httpRoute.enabled .Values.httpRoute.hostnames }}https://{{ first .Values.httpRoute.hostnames }}
{{- end }}
{{- end -}}

{{- define "tiffin.env.settlement" -}}
{{- include "tiffin.env.value" (list "TIFFIN_PUBLIC_URL" (include "tiffin.publicUrl" .)) }}
{{- end -}}

{{/* `helm upgrade --reuse-values` leaves out the values that a release was installed without. */}}
{{- define "tiffin.env.notification" -}}
{{- $secret := (.Values.mail).smtpUrlSecret | default dict }}
{{- if $secret.name }}
{{- include "tiffin.env.secret" (list "TIFFIN_SMTP_URL" $secret.name ($secret.key | default "url")) }}
{{- include "tiffin.env.value" (list "TIFFIN_MAIL_FROM" (required "mail.from is required" .Values.mail.from)) }}
{{- end }}
{{- include "tiffin.env.value" (list "TIFFIN_WEBHOOK_ALLOW" (join "," (.Values.webhooks).allow)) }}
{{- end -}}
