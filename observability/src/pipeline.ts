import { dashboard } from './dashboard.ts';
import { bars, graph, tiles } from './panels.ts';
import { counted, perSecond, quantile, stored } from './queries.ts';

export const pipeline = dashboard('pipeline', 'Pipeline lag and duplicates', [
  [
    graph({
      title: 'Consumer lag',
      description:
        "Records that a service has yet to read, by the broker's offsets. It shows while the service is dead, too.",
      unit: 'short',
      query: stored('tiffin_consumer_group_lag', 'service, topic'),
      legend: '{{service}} from {{topic}}',
    }),
    graph({
      title: 'Message lag, 99th percentile',
      description: "From the sender's commit to the receiver's. A message counts once it is applied.",
      unit: 's',
      query: quantile(0.99, 'tiffin_message_lag_seconds', 'service'),
      legend: '{{service}}',
    }),
  ],
  [
    graph({
      title: 'Messages applied',
      description: 'Messages that each service applies, without duplicates.',
      unit: 'ops',
      query: perSecond('tiffin_message_lag_seconds_count', 'service'),
      legend: '{{service}}',
    }),
    graph({
      title: 'Message lag, median',
      description: "From the sender's commit to the receiver's.",
      unit: 's',
      query: quantile(0.5, 'tiffin_message_lag_seconds', 'service'),
      legend: '{{service}}',
    }),
  ],
  [
    bars({
      title: 'Duplicates dropped',
      description:
        'Messages in the time range that had been applied before. They are harmless, and follow a restart or a rebalance.',
      unit: 'locale',
      query: counted('tiffin_duplicates_dropped_total', 'service'),
      legend: '{{service}}',
    }),
    graph({
      title: 'Duplicate rate',
      description: 'A burst is a replay. A steady rate means that a connector or a consumer keeps restarting.',
      unit: 'ops',
      query: perSecond('tiffin_duplicates_dropped_total', 'topic'),
      legend: '{{topic}}',
    }),
    graph({
      title: 'Parked messages',
      description: 'Being retried, waiting behind another message of the same key, or dead letters.',
      unit: 'short',
      query: `sum by (state) (${stored('tiffin_parked_messages', 'service, state')})`,
      legend: '{{state}}',
    }),
  ],
  [
    tiles({
      title: 'Connectors running',
      description: "1 while Debezium reads the service's outbox. `tiffin status` names any other state.",
      unit: 'short',
      query: stored('tiffin_connector_state', 'service', 'state="running"'),
      legend: '{{service}}',
      redBelow: 1,
    }),
    tiles({
      title: 'Slots streaming',
      description: '1 while a connector reads the replication slot.',
      unit: 'short',
      query: stored('tiffin_slot_state', 'service', 'state="streaming"'),
      legend: '{{service}}',
      redBelow: 1,
    }),
    tiles({
      title: 'Consumer group members',
      description: 'Replicas that Kafka counts as reading.',
      unit: 'short',
      query: stored('tiffin_consumer_group_members', 'service'),
      legend: '{{service}}',
      redBelow: 1,
    }),
  ],
  [
    graph({
      title: 'Slot lag',
      description: 'WAL that a connector has not confirmed. It falls each time Connect saves its offsets.',
      unit: 'bytes',
      query: stored('tiffin_slot_lag_bytes', 'service'),
      legend: '{{service}}',
    }),
    graph({
      title: 'WAL retained',
      description: 'WAL that PostgreSQL keeps on disk for each slot.',
      unit: 'bytes',
      query: stored('tiffin_slot_retained_bytes', 'service'),
      legend: '{{service}}',
    }),
  ],
  [
    tiles({
      title: 'Connector restarts',
      description: 'Failed connectors that the monitor restarted in the time range.',
      unit: 'locale',
      query: counted('tiffin_connector_restarts_total', 'service'),
      legend: '{{service}}',
      redFrom: 1,
    }),
    tiles({
      title: 'Offset resets',
      description: 'Times in the range that Kafka no longer had the next record. Messages may be lost.',
      unit: 'locale',
      query: counted('tiffin_offset_resets_total', 'service'),
      legend: '{{service}}',
      redFrom: 1,
    }),
    tiles({
      title: 'Monitor sources',
      description: '1 while the monitor can read it. At 0, the panels that depend on it are blind.',
      unit: 'short',
      query: stored('tiffin_monitor_source_up', 'source'),
      legend: '{{source}}',
      redBelow: 1,
    }),
  ],
]);
