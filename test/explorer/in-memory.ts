// Runs a real service's handlers and routes as moves of the explorer. Import this before any service, since it replaces
// the parts of the kit that write to the kit's own tables.
import { bookedResolution, orderAwaitsStore } from '@tiffin/contracts';
import { jest } from '@jest/globals';
import * as kit from '@tiffin/kit';

export const ORDER_ID = '00000000-0000-4000-8000-000000000000';
/** Milliseconds since 1970. Time stands at 0 unless a move says otherwise. */
export const AFTER_EVERY_DEADLINE = 3_600_000;

/** The transaction that is running. The explorer runs one at a time. */
let current;

/** The same for the same history, or no two states would be equal. */
const newSagaId = () => `00000000-0000-4000-8000-1000000000${current.state.sagasStarted}${current.sagaIdsTaken++}`;

jest.unstable_mockModule('@tiffin/kit', () => ({
  ...kit,
  earliestNow: () => current.now,
  latestNow: () => current.now,
  newId: () => ORDER_ID,
  newSagaId,
  startSaga({ move, state }, saga, { id, data }) {
    state.sagasStarted++;
    return move.startSaga(saga.name, id, data);
  },
  interruptSaga: ({ move }, id, reason) => move.interruptSaga(id, reason),
  extendStep: ({ move }, id, step, extension) => move.extendStep(id, step, extension),
  tellSaga: ({ move }, id, report) => move.tellSaga(id, report),
  reply: ({ move }, to, refusal, result) => move.reply(to, refusal, result),
  // Only a service whose state has `timers` keeps them.
  timer: (name, fire) => ({
    name,
    fire,
    set: ({ state: { timers = {} } }) => (timers[name] = true),
    clear: ({ state: { timers = {} } }) => delete timers[name],
  }),
  outsideCall: (name, steps) => ({ ...steps, name, request: ({ state }, _, input) => state.calls.push(input) }),
}));

/** Replaces these functions of a module, whose path is from `services/`. */
export async function replaceTable(path, functions) {
  const file = `../../services/${path}`;
  const real = await import(file);
  const unknown = Object.keys(functions).find((name) => !(name in real));
  if (unknown) throw new Error(`${path} has no ${unknown}`);
  const replaced = Object.keys(functions).map((name) => [name, (...given) => functions[name](...given)]);
  jest.unstable_mockModule(file, () => ({ ...real, ...Object.fromEntries(replaced) }));
  return functions;
}

function refuseSql([text]) {
  throw new Error(`Give tables.ts a function in place of this SQL: ${text}`);
}

const SQL = { all: refuseSql, first: refuseSql, one: refuseSql, run: refuseSql };
const env = {};

/** Calls `handler` with a `Tx` over the move, which also has the `move` and its `state` for the tables. */
export async function transact(move, handler, now = move.state.now ?? 0) {
  const outer = current;
  current = {
    ...SQL,
    move,
    state: move.state,
    sagaIdsTaken: 0,
    env,
    now: new Date(now),
    publish: (event, data) => move.publish(event, data),
    async lock() {},
    afterCommit() {},
  };
  try {
    return await handler(current);
  } finally {
    current = outer;
  }
}

/** A participant with all of a service's sagas, commands and subscriptions. */
export function participantOf({ definition: { sagas, commands, subscriptions } }, state, actions = {}) {
  const serve = (type) => (move, data, context) => transact(move, (tx) => commands.handle(tx, type, data, context));
  const hear = (receiver, type) => (move, data) => {
    const isLate = data.deadline && move.choose('in time', 'late') === 'late';
    return transact(move, (tx) => receiver.apply(tx, { type, data }), isLate ? AFTER_EVERY_DEADLINE : undefined);
  };
  return {
    state,
    sagas,
    actions,
    commands: Object.fromEntries((commands?.handled ?? []).map((type) => [type, serve(type)])),
    events: Object.fromEntries(subscriptions.flatMap((it) => it.handled.map((type) => [type, hear(it, type)]))),
  };
}

/** Posts to a service's route. A request that is refused with a 409 has not happened, and may be made again later. */
export function post(move, { definition }, path, [role, id], body, { settings = env, now, key } = {}) {
  const route = definition.routes.find((it) => it.method === 'POST' && it.path === path);
  const peers = {
    async ask(lookup) {
      // Only a restore, which is not explored, gives settlement a resolution that the order lacks.
      if (lookup === bookedResolution) return null;
      // A yes does what ConfirmTicket would do if it came first, and that ordering is explored.
      if (lookup === orderAwaitsStore) return false;
      throw new Error('The explorer has no other lookups');
    },
  };
  async function handle(tx) {
    tx.env = settings;
    try {
      await route.handle({
        caller: { role, roles: [role], id },
        params: { id: ORDER_ID, orderId: ORDER_ID },
        body: route.body?.parse(body),
        env,
        idempotencyId: key,
        service: { env, db: { waitMs: 0 }, peers, wake() {} },
        db: tx,
        transact: (_, change) => change(tx),
        http: { response: { setHeader() {} } },
      });
    } catch (error) {
      if (error.status !== 409) throw error;
      move.discard();
    }
  }
  return transact(move, handle, now);
}
