{{ include "infra.server" (list . "postgres" "StatefulSet" 5432 999) }}
          args:
            - --wal_level=logical
            - --max_replication_slots=32
            - --max_wal_senders=32
            - --max_prepared_transactions=100
            - --max_connections=400
            - --max_locks_per_transaction=256
            - --shared_buffers=256MB
            - --max_wal_size=4GB
            # An error's detail can quote a whole row, with a customer's address in it.
            - --log_error_verbosity=terse
          env:
            - {{ include "infra.secretEnv" (list . "POSTGRES_PASSWORD" "postgres-password") }}
            - { name: POSTGRES_INITDB_ARGS, value: --auth=scram-sha-256 }
          readinessProbe:
            exec: { command: [pg_isready, --host=127.0.0.1] }
            periodSeconds: 3
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql }
