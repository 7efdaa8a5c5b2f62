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

interface StoredFacts {
  deadLetters?: number;
  /** What the service says needs an operator. Absent if nothing does. */
  problems?: string[];
}

export interface Probe {
  version(service: string): string | undefined;
  /** Undefined if the process, or its database, does not answer. */
  storedFacts(service: string): Promise<StoredFacts | undefined>;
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
    async storedFacts(service) {
      const dead = series('tiffin_parked_messages', `service="${service}"`, 'state="dead"');
      // Without its database, a service repeats the last count.
      const answer = dead && withDatabase && (await answerOf(base, `/problems/${service}`));
      if (!answer) return undefined;
      const { problems } = JSON.parse(answer) as StoredFacts;
      return { deadLetters: Number(dead.split(' ').at(-1)), ...(problems?.length && { problems }) };
    },
  };
}

/** Every replica reads the same tables, so any that answers will do. */
export async function storedFactsOf(service: string, replicas: Probe[]): Promise<StoredFacts> {
  for (const replica of replicas) {
    const facts = await replica.storedFacts(service);
    if (facts) return facts;
  }
  return {};
}

export async function readStoredFacts(urls: Map<string, URL[]>): Promise<Map<string, StoredFacts>> {
  const read = async (service: string, replicas: URL[]): Promise<[string, StoredFacts]> => [
    service,
    await storedFactsOf(service, await Promise.all(replicas.map(probe))),
  ];
  return new Map(await Promise.all([...urls].map(([service, replicas]) => read(service, replicas))));
}
