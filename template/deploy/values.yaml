# Values for the chart in node_modules/tiffin/helm/tiffin, whose own values.yaml explains them all.
marketplace: false
image: { repository: my-app, tag: dev }

# What the chart deploys, beside the gateway and the monitor. `tiffin new service` adds to it.
services:
  bookings: {}
  rooms: {}

# The rest is for a trial on the tiffin-infra chart. For production, name your own servers and identity provider.
defaults: { replicas: 1, resources: { requests: { cpu: 50m } } }
monitor: { replicas: 1 }
postgres:
  url: postgres://tiffin-infra-postgres:5432
  admin:
    passwordSecret: { name: tiffin-infra, key: postgres-password }
kafka:
  brokers: tiffin-infra-kafka:9092
connect:
  url: http://tiffin-infra-connect:8083
oidc:
  issuer: tiffin-local
  audience: tiffin
  jwksUrl: http://tiffin-infra-issuer:8080/jwks.json
