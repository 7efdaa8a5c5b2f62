# For CloudNativePG 1.30.3 or later (failoverQuorum could lose commits before), with its Barman Cloud plugin.
# docs/recovery.md#failover explains the choices.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: tiffin-db
spec:
  instances: 3
  imageName: ghcr.io/cloudnative-pg/postgresql:18
  storage: { size: 100Gi }
  resources:
    requests: { cpu: '2', memory: 8Gi }
    limits: { memory: 8Gi }
  affinity: { podAntiAffinityType: required, topologyKey: kubernetes.io/hostname }
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
      labelSelector: { matchLabels: { cnpg.io/cluster: tiffin-db } }
  # Makes the Secret tiffin-db-superuser, which only the provisioning Job reads.
  enableSuperuserAccess: true
  plugins:
    - name: barman-cloud.cloudnative-pg.io
      isWALArchiver: true
      parameters: { barmanObjectName: tiffin-db, serverName: tiffin-db }
  replicationSlots:
    highAvailability:
      enabled: true
      # Keeps Debezium from sending what a failover could take back. By itself it waits for every standby, even a dead
      # one, so it needs the two settings below that have the monitor leave that one out.
      synchronizeLogicalDecoding: true
  postgresql:
    # A commit is on a standby before it is answered, and only a standby that is sure to have it is promoted.
    synchronous: { method: any, number: 1, dataDurability: required, failoverQuorum: true }
    # For the monitor, which may change synchronized_standby_slots and nothing else.
    enableAlterSystem: true
    parameters:
      # The monitor keeps in synchronized_standby_slots only the standbys that are alive and keeping up.
      tiffin.follow_standbys: 'on'
      wal_level: logical
      hot_standby_feedback: 'on'
      sync_replication_slots: 'on'
      max_replication_slots: '32'
      max_wal_senders: '32'
      # A stuck connector then loses its slot before the disk fills. The outbox repairs that.
      max_slot_wal_keep_size: 30GB
      # How far the backup may be behind, besides the upload (default: 5min).
      archive_timeout: 5s
      # 11 for each replica of each service, at the autoscaler's limit.
      max_connections: '1000'
      max_locks_per_transaction: '256'
      # A quarter of the memory above.
      shared_buffers: 2GB
      max_wal_size: 4GB
      max_prepared_transactions: '100'
      # An error's detail can quote a whole row, with a customer's address in it.
      log_error_verbosity: terse
