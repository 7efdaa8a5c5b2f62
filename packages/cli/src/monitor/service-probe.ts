/** Above the two seconds that a service waits for its own database. */
const TIMEOUT_MS = 2800;

/** The body of a 200, or undefined. */
export async function answerOf(base: string | URL, path: string, timeoutMs = TIMEOUT_MS): Promise<string | undefined> {
  try {
    const response = await fetch(new URL(path, base), { signal: AbortSignal.timeout(timeoutMs) });
    const text = await response.text();
    return response.ok ? text : undefined;
  } catch {
    return undefined;
  }
}

export interface Probe {
  version(service: string): string | undefined;
  deadLetters(service: string): number | undefined;
}

/** What one process says about the services that it runs. */
export async function probe(base: string | URL): Promise<Probe> {
  const [metrics = '', withDatabase] = await Promise.all([
    answerOf(base, '/metrics'),
    answerOf(base, '/readyz?for=requests'),
  ]);
  const lines = metrics.split('\n');
  const series = (name: string, ...labels: string[]): string | undefined =>
    lines.find((line) => line.startsWith(`${name}{`) && labels.every((label) => line.includes(label)));
  return {
    version: (service) => series('tiffin_build_info', `service="${service}"`)?.match(/version="([^"]*)"/)?.[1],
    deadLetters(service) {
      const line = series('tiffin_parked_messages', `service="${service}"`, 'state="dead"');
      // Without its database, a service repeats the last count.
      return line && withDatabase ? Number(line.split(' ').at(-1)) : undefined;
    },
  };
}

/** Every replica counts the same table, so any that answers will do. */
export async function readDeadLetters(urls: Map<string, URL[]>): Promise<Map<string, number | undefined>> {
  const count = async (service: string, replicas: URL[]): Promise<[string, number | undefined]> => {
    const probes = await Promise.all(replicas.map(probe));
    return [service, probes.map((it) => it.deadLetters(service)).find((it) => it !== undefined)];
  };
  return new Map(await Promise.all([...urls].map(([service, replicas]) => count(service, replicas))));
}
