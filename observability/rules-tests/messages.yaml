rule_files: [../rules/messages.yaml]
tests:
  - name: TiffinInboxHasDeadLetters fires for dead letters, not for retries
    interval: 1m
    input_series:
      - series: tiffin_parked_messages{service="order", state="retrying"}
        values: 3x20
      - series: tiffin_parked_messages{service="order", state="dead", instance="a"}
        values: 0x10 1x10
      - series: tiffin_parked_messages{service="order", state="dead", instance="b"}
        values: 0x10 1x10
    alert_rule_test:
      - { alertname: TiffinInboxHasDeadLetters, eval_time: 10m, exp_alerts: [] }
      - alertname: TiffinInboxHasDeadLetters
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: warning, service: order }
            exp_annotations:
              summary: order has dead letters.
              runbook_url: docs/runbooks.md#tiffininboxhasdeadletters

  - name: TiffinMessageLagHigh fires once messages are slow
    interval: 1m
    input_series:
      - series: tiffin_message_lag_seconds_bucket{service="order", le="10"}
        values: 0+100x15 1550+50x15
      - series: tiffin_message_lag_seconds_bucket{service="order", le="30"}
        values: 0+100x31
      - series: tiffin_message_lag_seconds_bucket{service="order", le="+Inf"}
        values: 0+100x31
    alert_rule_test:
      - { alertname: TiffinMessageLagHigh, eval_time: 15m, exp_alerts: [] }
      - alertname: TiffinMessageLagHigh
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: warning, service: order }
            exp_annotations:
              summary: Over 1% of messages take more than 10 s to reach order.
              runbook_url: docs/runbooks.md#tiffinmessagelaghigh

  - name: TiffinConsumerLagHigh fires over 1,000 records
    interval: 1m
    input_series:
      - series: tiffin_consumer_group_lag{service="order", topic="replies"}
        values: 50x10 2000x10
      - series: tiffin_consumer_group_members{service="order"}
        values: 1x21
    alert_rule_test:
      - { alertname: TiffinConsumerLagHigh, eval_time: 10m, exp_alerts: [] }
      - alertname: TiffinConsumerLagHigh
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: critical, service: order, topic: replies }
            exp_annotations:
              summary: order is behind on replies.
              runbook_url: docs/runbooks.md#tiffinconsumerlaghigh

  - name: TiffinConsumerLagHigh fires for any lag in an empty group
    interval: 1m
    input_series:
      - series: tiffin_consumer_group_lag{service="order", topic="replies"}
        values: 3x21
      - series: tiffin_consumer_group_members{service="order"}
        values: 1x10 0x10
    alert_rule_test:
      - { alertname: TiffinConsumerLagHigh, eval_time: 10m, exp_alerts: [] }
      - alertname: TiffinConsumerLagHigh
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: critical, service: order, topic: replies }
            exp_annotations:
              summary: order is behind on replies.
              runbook_url: docs/runbooks.md#tiffinconsumerlaghigh

  - name: TiffinConsumerOffsetReset fires when the counter rises
    interval: 1m
    input_series:
      - series: tiffin_offset_resets_total{service="order"}
        values: 0x10 1x10
    alert_rule_test:
      - { alertname: TiffinConsumerOffsetReset, eval_time: 10m, exp_alerts: [] }
      - alertname: TiffinConsumerOffsetReset
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: critical, service: order }
            exp_annotations:
              summary: Kafka no longer had the next record for order, so messages may be lost.
              runbook_url: docs/runbooks.md#tiffinconsumeroffsetreset

  - name: TiffinConsumerOffsetReset fires for a reset before the first scrape, for an hour
    interval: 1m
    input_series:
      - series: tiffin_offset_resets_total{service="order", instance="a"}
        values: 1x70
      - series: process_start_time_seconds{app="tiffin", instance="a"}
        values: 0x70
    alert_rule_test:
      - { alertname: TiffinConsumerOffsetReset, eval_time: 65m, exp_alerts: [] }
      - alertname: TiffinConsumerOffsetReset
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, service: order }
            exp_annotations:
              summary: Kafka no longer had the next record for order, so messages may be lost.
              runbook_url: docs/runbooks.md#tiffinconsumeroffsetreset
