# Without the annotation strimzi.io/use-connector-resources, since provisioning makes the connectors over REST.
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: tiffin
spec:
  replicas: 2
  bootstrapServers: tiffin-kafka-bootstrap:9093
  groupId: tiffin-connect
  configStorageTopic: tiffin-connect-configs
  offsetStorageTopic: tiffin-connect-offsets
  statusStorageTopic: tiffin-connect-status
  tls:
    trustedCertificates: [{ secretName: tiffin-cluster-ca-cert, certificate: ca.crt }]
  authentication:
    type: scram-sha-512
    username: kafka-tiffin-connect
    passwordSecret: { secretName: kafka-tiffin-connect, password: password }
  config:
    offset.flush.interval.ms: 1000
    scheduled.rebalance.max.delay.ms: 0
    config.providers: directory
    config.providers.directory.class: org.apache.kafka.common.config.provider.DirectoryConfigProvider
    config.providers.directory.param.allowed.paths: /mnt/tiffin-connectors
  build:
    output: { type: docker, image: registry.example.com/tiffin-connect:3.7.1 }
    plugins:
      - name: debezium
        artifacts:
          - { type: maven, group: io.debezium, artifact: debezium-connector-postgres, version: 3.7.1.Final }
  template:
    pod:
      volumes:
        - { name: passwords, secret: { secretName: tiffin-connectors, optional: true } }
        - { name: database-ca, secret: { secretName: tiffin-db-ca, items: [{ key: ca.crt, path: ca.crt }] } }
    connectContainer:
      volumeMounts:
        - { name: passwords, mountPath: /mnt/tiffin-connectors }
        - { name: database-ca, mountPath: /mnt/tiffin-db-ca }
---
# Connect's REST API has no login, and can hand a connector's password to any server.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tiffin-connect-rest
spec:
  podSelector:
    matchLabels: { strimzi.io/cluster: tiffin, strimzi.io/kind: KafkaConnect }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8083 }]
      from:
        - podSelector:
            matchLabels: { strimzi.io/cluster: tiffin, strimzi.io/kind: KafkaConnect }
        - podSelector:
            matchLabels: { app.kubernetes.io/name: tiffin }
            matchExpressions: [{ key: app.kubernetes.io/component, operator: In, values: [provision, monitor] }]
