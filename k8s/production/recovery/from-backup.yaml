# A patch for postgres.yaml that starts the cluster from its backup. docs/recovery.md#restoring-with-cloudnativepg has the steps.
spec:
  bootstrap:
    # To stop before the end of the archive, add recoveryTarget: { targetTime: '2027-01-31T09:00:00Z' }.
    recovery: { source: lost }
  externalClusters:
    - name: lost
      plugin:
        name: barman-cloud.cloudnative-pg.io
        # The serverName that postgres.yaml has now.
        parameters: { barmanObjectName: tiffin-db, serverName: tiffin-db }
  plugins:
    - name: barman-cloud.cloudnative-pg.io
      isWALArchiver: true
      # One that was never used: a cluster does not start on another's archive.
      parameters: { barmanObjectName: tiffin-db, serverName: tiffin-db-2 }
