groups:
  - name: tiffin-messages
    rules:
      - alert: TiffinInboxHasDeadLetters
        expr: max by (namespace, service) (tiffin_parked_messages{state="dead"}) > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.service }} has dead letters.'
          runbook_url: docs/runbooks.md#tiffininboxhasdeadletters

      - alert: TiffinMessageLagHigh
        expr: |
          histogram_quantile(0.99, sum by (namespace, service, le) (rate(tiffin_message_lag_seconds_bucket[5m]))) > 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of messages take more than 10 s to reach {{ $labels.service }}.
          runbook_url: docs/runbooks.md#tiffinmessagelaghigh

      # With nobody reading, any lag is too much.
      - alert: TiffinConsumerLagHigh
        expr: |
          max by (namespace, service, topic) (tiffin_consumer_group_lag) > 1000
          or (
            max by (namespace, service, topic) (tiffin_consumer_group_lag) > 0
            and on (namespace, service) tiffin_consumer_group_members == 0
          )
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.service }} is behind on {{ $labels.topic }}.'
          runbook_url: docs/runbooks.md#tiffinconsumerlaghigh

      # A counter can rise before its process is first scraped, so in a process under an hour old any count is news.
      - alert: TiffinConsumerOffsetReset
        expr: |
          sum by (namespace, service) (
            increase(tiffin_offset_resets_total[1h]) > 0
            or (tiffin_offset_resets_total > 0 and on (instance) time() - process_start_time_seconds{app="tiffin"} < 3600)
          )
        labels: { severity: critical }
        annotations:
          summary: Kafka no longer had the next record for {{ $labels.service }}, so messages may be lost.
          runbook_url: docs/runbooks.md#tiffinconsumeroffsetreset
