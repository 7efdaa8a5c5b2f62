import { resolve } from 'node:path';
import { backupProblems, readStackFile } from '@tiffin/data-folder';
import { GATEWAY, MONITOR, serviceNames } from '@tiffin/launcher';
import type { RunningPart } from '@tiffin/system';
import { answerOf, probe, type Probe, storedFactsOf } from '../monitor/service-probe.ts';
import { SOURCE_TIMEOUT_MS } from '../monitor/source.ts';
import { parseSummary } from '../monitor/summary.ts';
import { pipelineOf, type Report, type ServiceStatus, sourcesDown } from './report.ts';

type Replica = Probe & { part: string; ready: boolean };

async function ask({ name, url }: RunningPart): Promise<Replica> {
  const [ready, probed] = await Promise.all([answerOf(url, '/readyz'), probe(url)]);
  return { ...probed, part: name, ready: ready !== undefined };
}

function rowOf(name: string, replicas: Replica[]): ServiceStatus {
  const versions = new Set(replicas.flatMap((replica) => replica.version(name) ?? []));
  return {
    name,
    replicas: { ready: replicas.filter(({ ready }) => ready).length, wanted: replicas.length },
    version: [...versions].join(', ') || null,
  };
}

/** Asks each process in stack.json, all at once. */
export async function localReport(dataFolder: string): Promise<Report> {
  const parts = readStackFile(dataFolder)?.parts;
  if (!parts) {
    throw new Error(
      `No stack is running in ${resolve(dataFolder)}. Start one with tiffin up, or name one with --data, --url or --namespace.`,
    );
  }
  const [monitor, sandbox] = [MONITOR, 'sandbox'].map((wanted) => parts.find(({ name }) => name === wanted));
  const names = [...serviceNames(), ...(monitor ? [MONITOR] : [])];
  const [asked, summary, sandboxIsUp] = await Promise.all([
    Promise.all(parts.filter(({ name }) => name === 'app' || names.includes(name)).map(ask)),
    monitor && answerOf(monitor.url, '/summary', SOURCE_TIMEOUT_MS + 1500).then(parseSummary),
    !sandbox || answerOf(sandbox.url, '/healthz').then((answer) => answer !== undefined),
  ]);
  const rows = names.map(async (name): Promise<ServiceStatus> => {
    const replicas = asked.filter(({ part }) => part === name || part === 'app');
    if (name === GATEWAY || name === MONITOR) return rowOf(name, replicas);
    const { deadLetters = null, ...others } = await storedFactsOf(name, replicas);
    return { ...rowOf(name, replicas), ...(monitor && pipelineOf(name, summary)), deadLetters, ...others };
  });
  const problems = [
    ...(summary ? sourcesDown(summary) : []),
    ...(sandboxIsUp ? [] : ['sandbox: not reachable']),
    ...backupProblems(dataFolder),
  ];
  return { services: await Promise.all(rows), notes: [], problems };
}
