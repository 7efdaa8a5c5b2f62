{{ include "infra.server" (list . "kafka" "StatefulSet" 9092 1000) }}
          env:
            - { name: KAFKA_HEAP_OPTS, value: -Xms256m -Xmx512m }
            - { name: KAFKA_PROCESS_ROLES, value: 'broker,controller' }
            - { name: KAFKA_NODE_ID, value: '1' }
            - { name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: '1@localhost:9093' }
            - { name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER }
            - { name: KAFKA_LISTENERS, value: 'PLAINTEXT://0.0.0.0:9092,CONTROLLER://localhost:9093' }
            - { name: KAFKA_ADVERTISED_LISTENERS, value: 'PLAINTEXT://{{ include "infra.name" (list . "kafka") }}:9092' }
            # Below the mount, where Kafka would take lost+found for a topic.
            - { name: KAFKA_LOG_DIRS, value: /var/lib/kafka/data/logs }
            # A topic made by accident would have the wrong number of partitions.
            - { name: KAFKA_AUTO_CREATE_TOPICS_ENABLE, value: 'false' }
            - { name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: '1' }
            - { name: KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS, value: '4' }
            - { name: KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR, value: '1' }
            - { name: KAFKA_TRANSACTION_STATE_LOG_MIN_ISR, value: '1' }
            - { name: KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS, value: '0' }
          readinessProbe:
            tcpSocket: { port: main }
            periodSeconds: 3
          volumeMounts:
            - { name: data, mountPath: /var/lib/kafka/data }
