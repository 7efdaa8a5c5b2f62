import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse, stringify } from 'yaml';
import { files } from '../../observability/src/files.ts';
import { describeWith } from '../support/programs.ts';
import { alerts, filesIn, metricsIn, panels, read } from './observability-files.ts';
import { CHECKOUT, cleanUp, run, temporaryFolder } from './up-process.ts';

test('the dashboards are what `npm run observability` writes', () => {
  expect(Object.fromEntries(filesIn('dashboards').map((file) => [basename(file), read(file)]))).toEqual(files);
});

test('each panel has a title of its own, and a query with no stand-in for missing data', () => {
  expect(new Set(panels.map(({ title }) => title)).size).toBe(panels.length);
  for (const { expr } of panels.flatMap(({ targets }) => targets)) {
    expect(metricsIn(expr)).not.toEqual([]);
    expect(expr).not.toMatch(/vector\(|absent|\* 0\b/);
  }
});

test('docs/monitoring.md lists each metric that a panel or an alert uses', () => {
  const page = read(join(CHECKOUT, 'docs/monitoring.md'));
  const used = [...alerts, ...panels.flatMap(({ targets }) => targets)].flatMap(({ expr }) => metricsIn(expr));
  const names = used.filter((it) => it.startsWith('tiffin_')).map((it) => it.replace(/_(bucket|count)$/, ''));
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

const cases = filesIn('rules-tests').flatMap((file) => parse(read(file)).tests.flatMap((it) => it.alert_rule_test));

test.each(alerts)('$alert has a runbook, a silent case and a firing case', ({ alert, labels, annotations }) => {
  expect(['warning', 'critical']).toContain(labels.severity);
  expect(annotations).toEqual({ summary: expect.any(String), runbook_url: `docs/runbooks.md#${alert.toLowerCase()}` });
  expect(read(join(CHECKOUT, 'docs/runbooks.md')).split('\n')).toContain(`## ${alert}`);
  const fires = cases.filter(({ alertname }) => alertname === alert).map((it) => it.exp_alerts.length > 0);
  expect(new Set(fires)).toEqual(new Set([false, true]));
});

describeWith(['promtool'])('promtool', () => {
  test('accepts the rules', () => run(['promtool', 'check', 'rules', ...filesIn('rules')]));
  test('passes their tests', () => run(['promtool', 'test', 'rules', ...filesIn('rules-tests')]));

  afterAll(cleanUp);

  /** Checks a panel over ten minutes of series that the live test does not bring about. */
  function shows(title, series, expected) {
    const variables = { $namespace: '.*', $__range: '10m', $__range_s: 600, $__rate_interval: '5m' };
    const expr = panels.find((it) => it.title === title).targets[0].expr.replace(/\$\w+/g, (name) => variables[name]);
    const samples = Object.entries(expected).map(([service, value]) => ({ labels: `{service="${service}"}`, value }));
    const check = {
      interval: '1m',
      input_series: Object.entries(series).map(([name, values]) => ({ series: name, values })),
      promql_expr_test: [{ expr, eval_time: '10m', exp_samples: samples }],
    };
    const file = join(temporaryFolder(), 'test.yaml');
    writeFileSync(file, stringify({ tests: [check] }));
    return run(['promtool', 'test', 'rules', file]);
  }

  test('a total adds up replicas, one that restarted and one that is gone', () =>
    shows(
      'Duplicates dropped',
      {
        'tiffin_duplicates_dropped_total{service="order", instance="a"}': '100x2 103x2 0 2x3',
        'tiffin_duplicates_dropped_total{service="order", instance="b"}': '50x2 54 stale',
      },
      { order: 9 },
    ));

  test('the share of server errors holds with none, some and nothing else', () =>
    shows(
      'Server errors',
      {
        'tiffin_http_request_duration_seconds_count{service="none", status="200"}': '0+60x10',
        'tiffin_http_request_duration_seconds_count{service="some", status="200"}': '0+60x10',
        'tiffin_http_request_duration_seconds_count{service="some", status="500"}': '0+60x10',
        'tiffin_http_request_duration_seconds_count{service="all", status="503"}': '0+60x10',
      },
      { none: 0, some: 0.5, all: 1 },
    ));
});
