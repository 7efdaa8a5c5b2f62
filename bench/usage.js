// The CPU time and memory of named processes, each with its descendants, from Linux's /proc.
import { readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

/** A process may end between being listed and being read. */
function readProc(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

function familyOf(pid) {
  const children = readProc(`${pid}/task/${pid}/children`).split(' ').filter(Boolean);
  return [pid, ...children.flatMap(familyOf)];
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** User and system time, its own and that of the children that have ended. */
const cpuMsOf = (pid) =>
  MS_PER_TICK * sum(readProc(`${pid}/stat`).split(') ').at(-1).split(' ').slice(11, 15).map(Number));

const megabytesIn = (path, field) =>
  Number(readProc(path).match(new RegExp(`^${field}:\\s+(\\d+)`, 'm'))?.[1] ?? 0) / 1024;

const byName = (parts, read) => Object.fromEntries(parts.map((part) => [part.name, read(part)]));

/** `alone` leaves out a part's descendants, where they are parts themselves. */
const cpuMs = (parts) => byName(parts, ({ pid, alone }) => sum((alone ? [pid] : familyOf(pid)).map(cpuMsOf)));

/** Gives what `action` gave, with the milliseconds of CPU that each part used meanwhile. */
export async function withCpu(parts, action) {
  const before = cpuMs(parts);
  const result = await action();
  const after = cpuMs(parts);
  return { ...result, cpuMs: byName(parts, ({ name }) => after[name] - before[name]) };
}

/** The most that each has had resident. PostgreSQL's processes share memory, so it gets the sum of their shares now. */
export const peakMegabytes = (parts) =>
  byName(parts, ({ name, pid }) =>
    Math.round(
      name === 'postgres'
        ? sum(familyOf(pid).map((each) => megabytesIn(`${each}/smaps_rollup`, 'Pss')))
        : megabytesIn(`${pid}/status`, 'VmHWM'),
    ),
  );

/** What a service's process holds now, in megabytes. */
export async function memoryOf({ url }) {
  const text = await (await fetch(`${url}/metrics`)).text();
  const read = (name) => Math.round(Number(text.match(new RegExp(`^${name} (\\S+)`, 'm'))[1]) / 2 ** 20);
  return { rss: read('process_resident_memory_bytes'), heap: read('nodejs_heap_size_used_bytes') };
}
