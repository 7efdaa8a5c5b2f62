{{- if include "infra.isMarketplace" . }}
{{ include "infra.server" (list . "sandbox" "StatefulSet" 8080 1000) }}
          args: [sandbox]
          env:
            - { name: TIFFIN_HOST, value: 0.0.0.0 }
            - { name: TIFFIN_PORT, value: '8080' }
            - { name: TIFFIN_SANDBOX_DATA, value: /var/lib/sandbox }
            - { name: TIFFIN_SANDBOX_WEBHOOK_URL, value: 'http://{{ .Values.tiffinRelease }}-gateway:8080/api/payments/webhook' }
            - {{ include "infra.secretEnv" (list . "TIFFIN_SANDBOX_KEY" "stripe-key") }}
            - {{ include "infra.secretEnv" (list . "TIFFIN_SANDBOX_WEBHOOK_SECRET" "stripe-webhook-secret") }}
          readinessProbe:
            httpGet: { path: /healthz, port: main }
            periodSeconds: 3
          volumeMounts:
            - { name: data, mountPath: /var/lib/sandbox }
{{- end }}
