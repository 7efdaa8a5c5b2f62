groups:
  - name: tiffin-orders
    rules:
      # TIFFIN_LATE_AFTER has passed already, so this waits no longer than a scrape or two.
      - alert: TiffinOrdersLate
        expr: max by (namespace) (tiffin_queued_orders{why="late"}) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Accepted orders are late, and their customers have been charged.
          runbook_url: docs/runbooks.md#tiffinorderslate

      - alert: TiffinOrdersUndelivered
        expr: max by (namespace, why) (tiffin_queued_orders{why=~"undelivered|uncollected"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Orders are {{ $labels.why }}, and wait for an operator.
          runbook_url: docs/runbooks.md#tiffinordersundelivered

      - alert: TiffinMailFailing
        expr: |
          sum by (namespace) (increase(tiffin_mails_total{outcome!~"sent|no_address"}[30m])) > 3
          unless sum by (namespace) (increase(tiffin_mails_total{outcome="sent"}[30m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Mail keeps failing, and none has been sent for half an hour.
          runbook_url: docs/runbooks.md#tiffinmailfailing
