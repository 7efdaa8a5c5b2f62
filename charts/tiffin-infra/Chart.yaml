apiVersion: v2
name: tiffin-infra
description: PostgreSQL, Kafka, Connect, Prometheus, Grafana and stand-ins for Stripe and OIDC, for kind and trials
version: 0.2.0
kubeVersion: '>=1.30.0-0'
