{{ include "infra.server" (list . "prometheus" "Deployment" 9090 65534) }}
          args:
            - --config.file=/etc/prometheus/prometheus.yml
            - --storage.tsdb.path=/prometheus
            - --storage.tsdb.retention.time=2d
          readinessProbe:
            httpGet: { path: /-/ready, port: main }
            periodSeconds: 3
          volumeMounts:
            - { name: config, mountPath: /etc/prometheus, readOnly: true }
            - { name: data, mountPath: /prometheus }
      serviceAccountName: {{ include "infra.name" (list . "prometheus") }}
      volumes:
        - { name: config, configMap: { name: {{ include "infra.name" (list . "prometheus") }} } }
        - { name: data, emptyDir: {} }
