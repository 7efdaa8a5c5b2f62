import { Problem, counter, stepTimeout, type Job, type RouteRequest, type Service } from '@tiffin/kit';
import { readBacklog } from './backlog.ts';
import { roomFor } from './capacity.ts';

const MAX_DATABASE_WAIT_MS = 2000;
/** Bounds the memory that one replica spends on checkouts that wait for the database. */
const MAX_UNDER_WAY = 2000;

const LOOK_UNDER_LOAD_MS = 500;

const CAUSES = ['backlog', 'database'] as const;

export const shedCheckouts = counter(
  'tiffin_checkouts_shed_total',
  'Checkouts refused with a 503 because of overload.',
  ['cause'],
  CAUSES.map((cause) => ({ cause })),
);

/** One replica's count of its checkouts. It may have `placed` up to `limit`, which each look at the backlog moves. */
interface Gate {
  limit: number;
  placed: number;
  underWay: number;
}

const gates = new WeakMap<Service, Gate>();

function gateOf(service: Service): Gate {
  const gate = gates.get(service) ?? { limit: Infinity, placed: 0, underWay: 0 };
  gates.set(service, gate);
  return gate;
}

/** While orders come or go, an old limit would let in too many or too few. */
const lookSoon = (service: Service): void => service.wake(watchBacklog.name, new Date(Date.now() + LOOK_UNDER_LOAD_MS));

export const watchBacklog: Job = {
  name: 'backlog',
  everyMs: 2000,
  async run(service) {
    const [gate, timeout] = [gateOf(service), stepTimeout(service)];
    const { placed } = gate;
    const backlog = await readBacklog(service.db, timeout);
    gate.limit = placed + roomFor(backlog, timeout);
    if (backlog.inFlight > 0) lookSoon(service);
  },
};

function causeToShed({ limit, placed, underWay }: Gate, { db }: Service): (typeof CAUSES)[number] | undefined {
  if (underWay >= MAX_UNDER_WAY || db.waitMs > MAX_DATABASE_WAIT_MS) return 'database';
  return placed + underWay >= limit ? 'backlog' : undefined;
}

/** Runs a checkout, unless its order would probably time out. The repeat of one that made an order always runs. */
export async function admitCheckout<Result>(
  { service, isRepeat }: Pick<RouteRequest, 'service' | 'isRepeat'>,
  checkout: () => Promise<Result>,
): Promise<Result> {
  const gate = gateOf(service);
  lookSoon(service);
  const cause = causeToShed(gate, service);
  if (cause) {
    if (await isRepeat()) return checkout();
    shedCheckouts(service, { cause });
    throw new Problem(503, 'overloaded', 'Too many orders are waiting. Try again with the same Idempotency-Key.', {
      // Spread, so that those who were refused together do not return together.
      retryAfterSeconds: 1 + Math.floor(Math.random() * 3),
    });
  }
  gate.underWay++;
  try {
    const result = await checkout();
    gate.placed++;
    return result;
  } finally {
    gate.underWay--;
  }
}
