import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Service } from '../core/service.ts';
import { Problem } from '../problem.ts';
import type { RouteRequest } from './route.ts';

/** Each has been read, so this also bounds their memory. */
const MAX_WAITING = { inAll: 32, perCaller: 16 };
/** A rest is this many times as long as the work before it. */
const REST = 2;
const LONGEST_REST_MS = 2000;

interface Queue {
  readonly run: ReturnType<typeof pLimit>;
  /** One for each request that has not ended. */
  readonly callers: string[];
}

const queues = new WeakMap<Service, Queue>();

/** Handles a replica's large requests one at a time, with rests between them in which everyone else is served. */
export function inTurn(
  service: Service,
  { caller, http }: Pick<RouteRequest, 'caller' | 'http'>,
  handle: () => Promise<void>,
): Promise<void> {
  const { run, callers } = queues.get(service) ?? { run: pLimit(1), callers: [] };
  queues.set(service, { run, callers });
  const name = `${caller.role} ${caller.id}`;
  if (callers.length >= MAX_WAITING.inAll || callers.filter((other) => other === name).length >= MAX_WAITING.perCaller)
    throw new Problem(503, 'overloaded', 'Too many large requests are waiting. Try again shortly.', {
      retryAfterSeconds: 5,
    });
  callers.push(name);
  return new Promise((resolve, reject) => {
    void run(async () => {
      const startedAt = performance.now();
      // Its caller may have saved something newer since giving up.
      if (http.response.closed) reject(new Problem(503, 'overloaded', 'The caller did not wait for its turn.'));
      else await handle().then(resolve, reject);
      callers.splice(callers.indexOf(name), 1);
      await sleep(Math.min(LONGEST_REST_MS, REST * (performance.now() - startedAt)), undefined, { ref: false });
    });
  });
}
