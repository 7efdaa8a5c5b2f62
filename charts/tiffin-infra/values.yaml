# One replica of each, without TLS or backups. For kind and trials, not for real orders.

# False is for an app that `tiffin new app` made: no sandbox, and no dashboards or alerts about orders and money.
marketplace: true

images:
  postgres: postgres:18.6
  kafka: apache/kafka:4.3.1
  connect: quay.io/debezium/connect:3.7.1.Final
  prometheus: prom/prometheus:v3.13.2
  grafana: grafana/grafana:13.1.3
  # Runs the sandbox and the token issuer. Build it from the Dockerfile.
  tiffin: tiffin:dev

# The name of the tiffin chart's release, in the same namespace.
tiffinRelease: tiffin

grafana: { enabled: true }
prometheus: { scrapeInterval: 10s }

secrets:
  # As in the tiffin chart: for a tool that only renders, credentials are derived from this.
  seed: ''

storage:
  # Default: the cluster's.
  className: ''
  size: 5Gi

# Memory for each container, which is both its request and its limit.
memory:
  postgres: 768Mi
  kafka: 1Gi
  connect: 1Gi
  prometheus: 512Mi
  grafana: 512Mi
  sandbox: 512Mi
  issuer: 256Mi
