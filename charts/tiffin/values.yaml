# A value marked "required" has no default, and the render fails with its name.
# values-trial.yaml fills them for the tiffin-infra chart, and values-production.yaml shows real servers.

# False deploys an app that `tiffin new app` made: the services that `services` names, with the plain gateway, and the
# dashboards and alerts of the pipeline and of sagas. The values for Stripe, mail, webhooks and the audit are then unused.
marketplace: true

image:
  # Required: where you pushed the image that the Dockerfile builds.
  repository: ''
  # Default: the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Environment variables for every service. See docs/settings.md. The marketplace requires TIFFIN_CURRENCY, such as
# USD, which can never change, and TIFFIN_TIME_ZONE, such as America/New_York.
settings: {}

# What each service gets, unless it has its own value under `services`.
defaults:
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 192Mi }
    limits: { memory: 512Mi }
  autoscaling:
    enabled: false
    minReplicas: 2
    # More replicas than a topic has partitions answer requests, and get no messages.
    maxReplicas: 12
    targetCPUUtilizationPercentage: 70
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# The marketplace deploys every folder under services/. Name one here only to change it:
#   order:
#     image: { tag: 1.4.2 }     # deploys that service alone
#     replicas: 4
#     settings: { TIFFIN_STEP_TIMEOUT: 1m }
#     secretEnv: { API_KEY: { name: my-keys, key: api } }
#     existingSecret: my-order  # with the keys database-password, cdc-password and internal-token
#     internalTokenSha256: ...  # with existingSecret, where Helm cannot read the cluster
#     postgres:                 # a server of its own. Move its data first: see docs/kubernetes.md#moving-a-service
#       url: postgres://order-db:5432?sslmode=verify-full
#       caSecret: { name: order-db-ca }
#       admin: { passwordSecret: { name: order-db-superuser } }  # the rest is as in postgres.admin
#       connectUrl: ...         # what connect.databaseUrl is for the shared server
services: {}

secrets:
  # Credentials are random, and kept on an upgrade by reading the cluster. A tool that only renders (Argo CD, Tilt)
  # cannot do that: give it each service's existingSecret, or this secret seed, from which they are then derived.
  seed: ''

postgres:
  # Required: the server, with no login, such as postgres://db:5432?sslmode=verify-full. Not a transaction pooler.
  url: ''
  # The server's CA certificate, if a public CA did not sign it.
  caSecret: { name: '', key: ca.crt }
  # Only provisioning gets this login. It needs CREATEDB, CREATEROLE and REPLICATION, or on RDS to be the master user.
  admin:
    user: postgres
    database: postgres
    # Required.
    passwordSecret: { name: '', key: password }

# What sends the outboxes to Kafka. `kafka`: Debezium. `relay`: the services, with no need for `connect` or logical WAL.
transport: kafka

kafka:
  # Required: host:port, separated by commas.
  brokers: ''
  tls: false
  # The brokers' CA certificate. It implies tls. With an empty key, every *.crt in the Secret is trusted.
  caSecret: { name: '', key: ca.crt }
  sasl:
    # plain, scram-sha-256 or scram-sha-512. In the next two, %service% is a service, `monitor` or `provision`.
    mechanism: ''
    username: tiffin-%service%
    passwordSecret: { name: kafka-tiffin-%service%, key: password }
  # Fixed at the first install: another count would reorder a key's messages.
  partitions: 12
  # For new topics. 0 takes the broker's default.
  replicationFactor: 0

connect:
  # Required: the REST API of a Kafka Connect that has Debezium's PostgreSQL connector.
  url: ''
  # Takes the place of `url` where that holds a login.
  urlSecret: { name: '', key: url }
  # The database as Connect reaches it. Default: postgres.url. With postgres.caSecret, Connect must mount that Secret's
  # key at /mnt/NAME/KEY.
  databaseUrl: ''
  # Connect mounts the Secret RELEASE-connectors, which has a key per service, and reads it through this reference.
  passwordReference: ${directory:/mnt/tiffin-connectors:%service%}

oidc:
  # These two are required: see docs/one-machine.md#sign-in. Several audiences have commas between them.
  issuer: ''
  audience: ''
  # Default: what the issuer's discovery page names.
  jwksUrl: ''
  roleClaim: role
  # The web app's public client at the issuer. Without one, its sign-in page takes only a pasted token.
  clientId: ''
  # Add whatever makes the issuer put the audience and the roles in the access token.
  scope: openid

stripe:
  # Required.
  keySecret: { name: '', key: secret-key }
  # Without it webhooks are refused, and 3-D Secure is noticed by polling.
  webhookSecret: { name: '', key: webhook-secret }
  # The pk_ key, which browsers get. Without it the web app has no form for real cards.
  publishableKey: ''
  # Default: Stripe itself.
  url: ''
  # Set if `url` is Tiffin's sandbox. The web app then offers its test cards and its challenge.
  sandbox: false
  # Only these get the key.
  services: [payment, settlement]

# See docs/api.md#mail.
mail:
  # Holds a URL such as smtp://USER:PASSWORD@smtp.example.com:587. Without it, mail is off.
  smtpUrlSecret: { name: '', key: url }
  # Required with it, such as Tiffin <orders@example.com>.
  from: ''

webhooks:
  # Private hosts that stores' webhooks may reach, such as till.example.internal or 10.0.0.7:8080.
  allow: []

# Where people open the web app, to which Stripe sends them back. Default: https:// and the host of the ingress or the route.
publicUrl: ''

# Other sites whose pages may call the API, such as https://shop.example.com.
corsOrigins: []

provision:
  # The Job runs at install, and whenever its image or settings change. Change this text to run it again.
  rerun: ''
  # A new text here runs `tiffin resend` in the Job. Empty it afterwards, or each later run sends the outboxes again.
  resend: ''
  image: {}
  resources:
    requests: { cpu: 100m, memory: 192Mi }
    limits: { memory: 512Mi }

monitor:
  # One holds the Lease and works. The other waits.
  replicas: 2
  image: {}
  # With the key database-password.
  existingSecret: ''

# A CronJob that runs `tiffin audit --record`. docs/one-machine.md#the-audit-job says how it gets its token.
audit:
  enabled: false
  schedule: 30 5 * * *
  env: {}
  # Variables from Secrets, each { name, key }.
  secretEnv: {}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

networkPolicy:
  enabled: true
  # Who may reach the gateway's public port. Empty: anyone.
  gatewayFrom: []
  # Who may scrape /metrics.
  metricsFrom:
    - namespaceSelector: {}
      podSelector: { matchLabels: { app.kubernetes.io/name: prometheus } }
  # A second guard for webhooks: the notification service reaches only DNS, this namespace and public addresses.
  notificationEgress:
    enabled: false
    # Egress rules for what it needs at other private addresses: PostgreSQL, Kafka, the issuer, SMTP, webhooks.allow.
    also: []

ingress:
  enabled: false
  className: ''
  annotations: {}
  host: ''
  tlsSecretName: ''

httpRoute:
  enabled: false
  parentRefs: []
  hostnames: []

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 15s
prometheusRule:
  enabled: false
  labels: {}
  # Where your team reads docs/runbooks.md. It takes that path's place in each alert's runbook_url.
  runbooksUrl: ''

# A ConfigMap of the dashboards, for Grafana's sidecar.
dashboards:
  enabled: false
  labels: { grafana_dashboard: '1' }
