#!/usr/bin/env bash
# Prints a KafkaUser for each service, and for Connect, provisioning and the monitor. Only Connect may write,
# and provisioning, for the marks of `tiffin resend`.
set -euo pipefail
cd "$(dirname "$0")/../.."

# user NAME "TYPE PREFIX OPERATIONS"...
user() {
  cat <<YAML
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: kafka-tiffin-$1
  labels: { strimzi.io/cluster: tiffin }
spec:
  authentication: { type: scram-sha-512 }
  authorization:
    type: simple
    acls:
YAML
  for rule in "${@:2}"; do
    read -r type prefix operations <<<"$rule"
    echo "      - { resource: { type: $type, name: $prefix, patternType: prefix }, operations: [$operations] }"
  done
}

for migrations in services/*/migrations; do
  name=$(basename "$(dirname "$migrations")")
  # It reads the other groups' offsets before it prunes its outbox.
  user "$name" 'topic tiffin. Read, Describe' "group tiffin.$name Read" 'group tiffin. Describe'
done
user monitor 'topic tiffin. Describe' 'group tiffin. Describe'
user provision 'topic tiffin. Create, Write, Describe' 'topic __debezium-heartbeat. Create, Describe' \
  'group tiffin. Describe, Delete'
user connect 'topic tiffin. Write, Describe' 'topic __debezium-heartbeat. Write, Describe' \
  'topic tiffin-connect- All' 'group tiffin-connect Read'
