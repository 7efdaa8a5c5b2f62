import { basename, join } from 'node:path';
import { parse } from 'yaml';
import { files } from '../../observability/src/files.ts';
import { describeWith } from '../support/programs.ts';
import { alerts, filesIn, metricsIn, panels, read } from './observability-files.ts';
import { CHECKOUT, run } from './up-process.ts';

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
});
