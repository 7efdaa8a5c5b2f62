rule_files: [../rules/sagas.yaml]
tests:
  - name: TiffinSagaStuck fires after 10 minutes
    interval: 1m
    input_series:
      - series: tiffin_oldest_running_saga_seconds{saga="create-order"}
        values: 0+60x20
    alert_rule_test:
      - { alertname: TiffinSagaStuck, eval_time: 10m, exp_alerts: [] }
      - alertname: TiffinSagaStuck
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: critical, saga: create-order }
            exp_annotations:
              summary: A create-order saga has run for over 10 minutes.
              runbook_url: docs/runbooks.md#tiffinsagastuck

  - name: TiffinSagaCompensationRateHigh fires over 30%, given enough sagas
    interval: 1m
    input_series:
      - series: tiffin_sagas_total{saga="create-order", outcome="completed"}
        values: 0+9x61
      - series: tiffin_sagas_total{saga="create-order", outcome="compensated"}
        values: 0+1x30 40+10x30
      - series: tiffin_sagas_total{saga="revise-order", outcome="compensated"}
        values: 0+1x61
    alert_rule_test:
      - { alertname: TiffinSagaCompensationRateHigh, eval_time: 30m, exp_alerts: [] }
      - alertname: TiffinSagaCompensationRateHigh
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning, saga: create-order }
            exp_annotations:
              summary: Over 30% of create-order sagas are undone.
              runbook_url: docs/runbooks.md#tiffinsagacompensationratehigh

  - name: TiffinPreparedTransactionOld fires after 5 minutes
    interval: 1m
    input_series:
      - series: tiffin_oldest_prepared_transaction_seconds{service="consumer"}
        values: 0+60x10
    alert_rule_test:
      - { alertname: TiffinPreparedTransactionOld, eval_time: 5m, exp_alerts: [] }
      - alertname: TiffinPreparedTransactionOld
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical, service: consumer }
            exp_annotations:
              summary: A transaction of consumer has been prepared for over 5 minutes.
              runbook_url: docs/runbooks.md#tiffinpreparedtransactionold

  - name: TiffinTimersFailing fires unless a retry succeeds
    interval: 1m
    input_series:
      - series: tiffin_failing_timers{service="kitchen"}
        values: 0x5 1 1 0 0 0 1x10
    alert_rule_test:
      - { alertname: TiffinTimersFailing, eval_time: 8m, exp_alerts: [] }
      - alertname: TiffinTimersFailing
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: warning, service: kitchen }
            exp_annotations:
              summary: Timers of kitchen keep failing.
              runbook_url: docs/runbooks.md#tiffintimersfailing
