groups:
  - name: tiffin-services
    rules:
      # Looks back a day, because a service without Pods has no target to be down.
      - alert: TiffinServiceDown
        expr: |
          group by (namespace, component) (max_over_time(up{app="tiffin"}[1d]))
          unless group by (namespace, component) (up{app="tiffin"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.component }} is up.
          runbook_url: docs/runbooks.md#tiffinservicedown

      - alert: TiffinHttpErrorsHigh
        expr: |
          sum by (namespace, service) (rate(tiffin_http_request_duration_seconds_count{status=~"5.."}[5m]))
          / sum by (namespace, service) (rate(tiffin_http_request_duration_seconds_count[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.service }} answers over 5% of requests with a 5xx.'
          runbook_url: docs/runbooks.md#tiffinhttperrorshigh
