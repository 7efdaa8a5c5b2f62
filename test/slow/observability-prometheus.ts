import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { eventually } from '../support/eventually.ts';
import { filesIn } from './observability-files.ts';
import { temporaryFolder } from './up-process.ts';

const NOT_TIFFIN = ['postgres', 'kafka', 'connect', 'sandbox'];

async function freeAddress() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return `127.0.0.1:${port}`;
}

export function prometheusAt(address) {
  async function api(path, parameters = {}) {
    const response = await fetch(`http://${address}/api/v1/${path}?${new URLSearchParams(parameters).toString()}`);
    const { data, error } = await response.json();
    if (error) throw new Error(`${error}: ${JSON.stringify(parameters)}`);
    return data;
  }

  return {
    api,
    /** Asks as Grafana would for the time since `start`, and gives each series' numbers under its legend. */
    async show({ targets: [{ expr, instant, legendFormat }] }, start, rateInterval = '10s') {
      const end = Date.now();
      const variables = {
        $namespace: '.*',
        $__rate_interval: rateInterval,
        $__range: `${end - start}ms`,
        $__range_s: (end - start) / 1000,
      };
      const query = expr.replace(/\$\w+/g, (name) => variables[name] ?? name);
      const { result } = await (instant
        ? api('query', { query, time: end / 1000 })
        : api('query_range', { query, start: start / 1000, end: end / 1000, step: 1 }));
      return result.map(({ metric, value, values = [value] }) => [
        legendFormat.replace(/{{(\w+)}}/g, (_, label) => metric[label]),
        values.map(([, number]) => Number(number)).filter(Number.isFinite),
      ]);
    },
  };
}

/** Starts a Prometheus that scrapes a stack's parts and evaluates the rules, both every second. */
export async function startPrometheus(parts) {
  const cwd = temporaryFolder();
  const targets = parts
    .filter(({ name }) => !NOT_TIFFIN.includes(name))
    .map(({ name, url }) => ({ targets: [new URL(url).host], labels: { app: 'tiffin', component: name } }));
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: filesIn('rules'),
    scrape_configs: [{ job_name: 'any', honor_labels: true, static_configs: targets }],
  };
  writeFileSync(join(cwd, 'prometheus.yml'), stringify(config));
  const address = await freeAddress();
  const paths = ['--config.file=prometheus.yml', '--storage.tsdb.path=data'];
  const child = spawn('prometheus', [...paths, `--web.listen-address=${address}`, '--log.level=error'], {
    cwd,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await once(child, 'spawn');
  const exited = once(child, 'exit');

  const prometheus = prometheusAt(address);
  return {
    ...prometheus,
    hasScrapedAll: () =>
      eventually(async () =>
        expect((await prometheus.api('query', { query: 'up == 1' })).result).toHaveLength(targets.length),
      ),
    async stop() {
      child.kill();
      await exited;
    },
  };
}
