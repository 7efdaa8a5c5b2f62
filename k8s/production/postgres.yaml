# For CloudNativePG 1.27 or later. Add your backups.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: tiffin-db
spec:
  instances: 3
  imageName: ghcr.io/cloudnative-pg/postgresql:18
  storage: { size: 100Gi }
  # Makes the Secret tiffin-db-superuser, which only the provisioning Job reads.
  enableSuperuserAccess: true
  replicationSlots:
    highAvailability:
      enabled: true
      # Copies Debezium's failover slots to the standbys, and lets none of them run ahead of a standby.
      synchronizeLogicalDecoding: true
  postgresql:
    # Otherwise a failover could lose an order that was answered with 202.
    synchronous: { method: any, number: 1 }
    parameters:
      wal_level: logical
      hot_standby_feedback: 'on'
      sync_replication_slots: 'on'
      max_replication_slots: '32'
      max_wal_senders: '32'
      # A stuck connector then loses its slot before the disk fills. The outbox repairs that.
      max_slot_wal_keep_size: 30GB
      # 11 for each replica of each service, at the autoscaler's limit.
      max_connections: '1000'
      max_locks_per_transaction: '256'
      # A quarter of the memory that you give each instance.
      shared_buffers: 2GB
      max_wal_size: 4GB
      max_prepared_transactions: '100'
      # An error's detail can quote a whole row, with a customer's address in it.
      log_error_verbosity: terse
