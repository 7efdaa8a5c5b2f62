import { dashboard } from './dashboard.ts';
import { bars, graph, tiles } from './panels.ts';
import { counted, perSecond, quantile, stored } from './queries.ts';

export const sagas = dashboard('sagas', 'Sagas and compensations', [
  [
    bars({
      title: 'Sagas ended',
      description:
        'Sagas that ended in the time range. A compensated one was refused or timed out, and undid its steps.',
      unit: 'locale',
      query: counted('tiffin_sagas_total', 'saga, outcome'),
      legend: '{{saga}} {{outcome}}',
    }),
    bars({
      title: 'Compensations',
      description:
        'Steps undone in the time range, with the refusal or timeout that caused it. Empty when there were none.',
      unit: 'locale',
      query: `${counted('tiffin_compensations_total', 'saga, step, reason')} > 0`,
      legend: '{{saga}} {{step}}: {{reason}}',
    }),
  ],
  [
    graph({
      title: 'Saga rate',
      description: 'Sagas that end each second.',
      unit: 'ops',
      query: perSecond('tiffin_sagas_total', 'saga, outcome'),
      legend: '{{saga}} {{outcome}}',
    }),
    graph({
      title: 'Share compensated',
      description: 'Of the sagas that end. Ordinary refusals keep it above zero.',
      unit: 'percentunit',
      query: `${perSecond('tiffin_sagas_total', 'saga', 'outcome="compensated"')} / ${perSecond('tiffin_sagas_total', 'saga')}`,
      legend: '{{saga}}',
    }),
    graph({
      title: 'Compensation rate',
      description: 'Steps undone each second. A `timeout` points at a service, and any other reason is a refusal.',
      unit: 'ops',
      query: perSecond('tiffin_compensations_total', 'reason'),
      legend: '{{reason}}',
    }),
  ],
  [
    graph({
      title: 'Saga duration, 99th percentile',
      description: "From a saga's start to its end, waits for people included.",
      unit: 's',
      query: quantile(0.99, 'tiffin_saga_duration_seconds', 'saga'),
      legend: '{{saga}}',
    }),
    graph({
      title: 'Oldest running saga',
      description: 'A line that keeps rising is a saga that waits for a service or behind a dead letter.',
      unit: 's',
      query: stored('tiffin_oldest_running_saga_seconds', 'saga'),
      legend: '{{saga}}',
    }),
    tiles({
      title: 'Failing timers',
      description: 'Timeouts and other timers whose handler failed, and will be tried again.',
      unit: 'short',
      query: stored('tiffin_failing_timers', 'service'),
      legend: '{{service}}',
      redFrom: 1,
    }),
  ],
]);
