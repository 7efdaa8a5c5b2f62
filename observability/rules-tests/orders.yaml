rule_files: [../rules/orders.yaml]
tests:
  - name: TiffinOrdersLate fires for one late order, and for no other kind
    interval: 1m
    input_series:
      - series: tiffin_queued_orders{service="order", why="late"}
        values: 0x9 1x10
      - series: tiffin_queued_orders{service="order", why="undelivered"}
        values: 1x20
    alert_rule_test:
      - { alertname: TiffinOrdersLate, eval_time: 9m, exp_alerts: [] }
      - alertname: TiffinOrdersLate
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Accepted orders are late, and their customers have been charged.
              runbook_url: docs/runbooks.md#tiffinorderslate

  - name: TiffinOrdersUndelivered fires when nobody has decided for 15 minutes
    interval: 1m
    input_series:
      - series: tiffin_queued_orders{service="order", why="uncollected"}
        values: 2x20
      - series: tiffin_queued_orders{service="order", why="undelivered"}
        values: 1x9 0x10
    alert_rule_test:
      - { alertname: TiffinOrdersUndelivered, eval_time: 14m, exp_alerts: [] }
      - alertname: TiffinOrdersUndelivered
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, why: uncollected }
            exp_annotations:
              summary: Orders are uncollected, and wait for an operator.
              runbook_url: docs/runbooks.md#tiffinordersundelivered

  - name: TiffinMailFailing fires once no mail gets through
    interval: 1m
    input_series:
      - series: tiffin_mails_total{service="notification", outcome="retried"}
        values: 0+1x60
      - series: tiffin_mails_total{service="notification", outcome="sent"}
        values: 0+1x15 15x45
    alert_rule_test:
      - { alertname: TiffinMailFailing, eval_time: 30m, exp_alerts: [] }
      - alertname: TiffinMailFailing
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Mail keeps failing, and none has been sent for half an hour.
              runbook_url: docs/runbooks.md#tiffinmailfailing
