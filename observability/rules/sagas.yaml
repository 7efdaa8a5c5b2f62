groups:
  - name: tiffin-sagas
    rules:
      # Keep this well above TIFFIN_STEP_TIMEOUT, which is 2m by default.
      - alert: TiffinSagaStuck
        expr: max by (namespace, saga) (tiffin_oldest_running_saga_seconds) > 600
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A {{ $labels.saga }} saga has run for over 10 minutes.
          runbook_url: docs/runbooks.md#tiffinsagastuck

      # Under 20 sagas, a few refusals would set it off.
      - alert: TiffinSagaCompensationRateHigh
        expr: |
          sum by (namespace, saga) (increase(tiffin_sagas_total{outcome="compensated"}[15m]))
          / (sum by (namespace, saga) (increase(tiffin_sagas_total[15m])) >= 20) > 0.3
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 30% of {{ $labels.saga }} sagas are undone.
          runbook_url: docs/runbooks.md#tiffinsagacompensationratehigh

      # Keep this above twice TIFFIN_STEP_TIMEOUT: an undecided one is rolled back by then.
      - alert: TiffinPreparedTransactionOld
        expr: max by (namespace, service) (tiffin_oldest_prepared_transaction_seconds) > 300
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A transaction of {{ $labels.service }} has been prepared for over 5 minutes.
          runbook_url: docs/runbooks.md#tiffinpreparedtransactionold

      - alert: TiffinTimersFailing
        expr: max by (namespace, service) (tiffin_failing_timers) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Timers of {{ $labels.service }} keep failing.
          runbook_url: docs/runbooks.md#tiffintimersfailing
