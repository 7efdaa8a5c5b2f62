rule_files: [../rules/services.yaml]
tests:
  - name: TiffinServiceDown fires once the last replica is down
    interval: 1m
    input_series:
      - series: up{app="tiffin", component="order", instance="a"}
        values: 0x20
      - series: up{app="tiffin", component="order", instance="b"}
        values: 1x10 0x10
      - series: up{app="other", component="web"}
        values: 0x20
    alert_rule_test:
      - { alertname: TiffinServiceDown, eval_time: 10m, exp_alerts: [] }
      - alertname: TiffinServiceDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: critical, component: order }
            exp_annotations:
              summary: No replica of order is up.
              runbook_url: docs/runbooks.md#tiffinservicedown

  - name: TiffinServiceDown fires when its targets are gone
    interval: 1m
    input_series:
      - series: up{app="tiffin", component="order"}
        values: 1x10 stale
    alert_rule_test:
      - { alertname: TiffinServiceDown, eval_time: 10m, exp_alerts: [] }
      - alertname: TiffinServiceDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: critical, component: order }
            exp_annotations:
              summary: No replica of order is up.
              runbook_url: docs/runbooks.md#tiffinservicedown

  - name: TiffinHttpErrorsHigh fires above 5%, whatever the 4xx
    interval: 1m
    input_series:
      - series: tiffin_http_request_duration_seconds_count{service="order", status="200"}
        values: 0+100x30
      - series: tiffin_http_request_duration_seconds_count{service="order", status="409"}
        values: 0+50x30
      - series: tiffin_http_request_duration_seconds_count{service="order", status="503"}
        values: 0+1x15 45+30x15
    alert_rule_test:
      - { alertname: TiffinHttpErrorsHigh, eval_time: 15m, exp_alerts: [] }
      - alertname: TiffinHttpErrorsHigh
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: critical, service: order }
            exp_annotations:
              summary: order answers over 5% of requests with a 5xx.
              runbook_url: docs/runbooks.md#tiffinhttperrorshigh
