{{ include "infra.server" (list . "connect" "Deployment" 8083 1001) }}
          env:
            - { name: HEAP_OPTS, value: -Xms256m -Xmx512m }
            - { name: BOOTSTRAP_SERVERS, value: '{{ include "infra.name" (list . "kafka") }}:9092' }
            - { name: GROUP_ID, value: tiffin-connect }
            - { name: CONFIG_STORAGE_TOPIC, value: tiffin-connect-configs }
            - { name: OFFSET_STORAGE_TOPIC, value: tiffin-connect-offsets }
            - { name: STATUS_STORAGE_TOPIC, value: tiffin-connect-status }
            # A crash sends again everything since the last flush.
            - { name: OFFSET_FLUSH_INTERVAL_MS, value: '1000' }
            - { name: CONNECT_CONFIG_STORAGE_REPLICATION_FACTOR, value: '1' }
            - { name: CONNECT_OFFSET_STORAGE_REPLICATION_FACTOR, value: '1' }
            - { name: CONNECT_STATUS_STORAGE_REPLICATION_FACTOR, value: '1' }
            # By default a dead worker's tasks wait five minutes for its return.
            - { name: CONNECT_SCHEDULED_REBALANCE_MAX_DELAY_MS, value: '0' }
            - { name: CONNECT_CONFIG_PROVIDERS, value: directory }
            - name: CONNECT_CONFIG_PROVIDERS_DIRECTORY_CLASS
              value: org.apache.kafka.common.config.provider.DirectoryConfigProvider
            - { name: CONNECT_CONFIG_PROVIDERS_DIRECTORY_PARAM_ALLOWED_PATHS, value: /mnt/tiffin-connectors }
          readinessProbe:
            httpGet: { path: /health, port: main }
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - { name: passwords, mountPath: /mnt/tiffin-connectors, readOnly: true }
      volumes:
        # The tiffin chart makes this Secret later. The kubelet then fills the folder, within about a minute.
        - name: passwords
          secret: { secretName: {{ .Values.tiffinRelease }}-connectors, optional: true }
