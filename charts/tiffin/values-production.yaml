# For CloudNativePG and Strimzi, set up as in k8s/production/. Replace every example.com.
image: { repository: registry.example.com/tiffin }

settings:
  # Required. One that your Stripe account settles in, such as USD. It can never change after the first start.
  TIFFIN_CURRENCY: ''
  # Required. Where your business day ends, such as America/New_York.
  TIFFIN_TIME_ZONE: ''

defaults:
  resources:
    requests: { cpu: 500m, memory: 256Mi }
  autoscaling: { enabled: true }

postgres:
  url: postgres://tiffin-db-rw:5432?sslmode=verify-full
  caSecret: { name: tiffin-db-ca, key: ca.crt }
  admin:
    passwordSecret: { name: tiffin-db-superuser, key: password }

kafka:
  brokers: tiffin-kafka-bootstrap:9093
  # No key: while Strimzi replaces its CA, the Secret holds the old one and the new.
  caSecret: { name: tiffin-cluster-ca-cert, key: '' }
  sasl:
    mechanism: scram-sha-512
    # A KafkaUser and its Secret have one name.
    username: kafka-tiffin-%service%
  replicationFactor: 3

connect:
  url: http://tiffin-connect-api:8083

oidc:
  issuer: https://login.example.com/realms/tiffin
  audience: tiffin
  roleClaim: realm_access.roles
  clientId: tiffin-web

stripe:
  keySecret: { name: stripe, key: secret-key }
  webhookSecret: { name: stripe, key: webhook-secret }
  # The pk_ key of the same account, for the web app's card form.
  publishableKey: ''

# Mail is off until this names a Secret. See docs/api.md#mail.
mail:
  smtpUrlSecret: { name: '', key: url }
  from: Tiffin <orders@example.com>

httpRoute:
  enabled: true
  parentRefs: [{ name: public, namespace: gateways }]
  hostnames: [api.example.com]

serviceMonitor: { enabled: true }
prometheusRule: { enabled: true }
dashboards: { enabled: true }
