import { timer } from '../background/timers.ts';
import { latestNow } from '../clock.ts';
import type { Tx } from '../core/tx.ts';
import { isoTime } from '../iso-time.ts';
import { UnreadableMessage, readAs } from '../core/envelope.ts';
import { send } from '../core/outbox.ts';
import { contractFor, type Receiver } from '../messages/subscription.ts';
import { newId } from '../new-id.ts';
import { duration, setting } from '../settings.ts';
import { advance, begin, patienceOf } from './advance.ts';
import type { SagaDefinition } from './definition.ts';
import { currentName, currentState } from './deploys.ts';
import { LATER } from './participant.ts';
import { registeredFor } from './registry.ts';
import { replyType } from './reply.ts';
import { countCompensation, countEnd } from './saga-metrics.ts';
import { findSaga, loadSaga, saveSaga, type SagaRow } from './saga-table.ts';
import type { HistoryEntry } from './stored-saga.ts';
import {
  hasEnded,
  messageData,
  type Clock,
  type Extension,
  type SagaCommand,
  type SagaInput,
  type SagaReply,
  type Transition,
} from './transition.ts';

export const stepTimeout = setting(
  {
    /**
     * @setting How long a saga waits for a step before its pivot, or for a pivot that can be aborted, unless the
     * step has a timeout of its own.
     */
    TIFFIN_STEP_TIMEOUT: duration('2m'),
  },
  (values) => values.TIFFIN_STEP_TIMEOUT,
);

const clock = (tx: Tx): Clock => ({ now: tx.now.getTime(), stepTimeout: stepTimeout(tx) });

function definitionOf({ service }: Tx, name: string): SagaDefinition {
  const definition = registeredFor(service).sagas.find((candidate) => candidate.name === name);
  if (!definition) throw new UnreadableMessage(`${service.name} lists no saga named ${name}`);
  return definition;
}

/** A deadline may be that of a clock which was ahead. The timer cannot stand in for it: it may be an earlier step's. */
function limitWait(tx: Tx, row: SagaRow, from: Date): void {
  const saga = definitionOf(tx, row.name);
  const latest = from.getTime() + patienceOf(saga, currentState(saga, row.state), clock(tx));
  if ((row.state.wakeAt ?? 0) > latest) row.state = { ...row.state, wakeAt: latest };
}

export const sagaTimer = timer(
  'saga',
  async (tx, id) => {
    const row = await loadSaga(tx, id);
    row.timerAt = null;
    limitWait(tx, row, latestNow());
    await feed(tx, row, { type: 'timeout' });
  },
  async (tx, id, at) => {
    const row = await loadSaga(tx, id);
    row.timerAt = at.getTime();
    limitWait(tx, row, tx.now);
    saveSaga(tx, row);
  },
);

/** A timer that is set too early only finds nothing due and is set again, which saves a write at every step. */
function keepTimer(tx: Tx, row: SagaRow): void {
  const { wakeAt } = row.state;
  if (row.endedAt && row.timerAt) {
    sagaTimer.clear(tx, row.id);
    row.timerAt = null;
  } else if (wakeAt !== undefined && (!row.timerAt || wakeAt < row.timerAt)) {
    row.timerAt = wakeAt;
    sagaTimer.set(tx, row.key, new Date(wakeAt), row.id);
  }
}

/** Sends a command or, where this service serves it, runs it now and gives the reply. */
async function dispatch(tx: Tx, row: SagaRow, sagaCommand: SagaCommand): Promise<SagaInput | undefined> {
  const { step, action, command, deadline } = sagaCommand;
  const data = messageData(row.data, row.state, deadline);
  row.history.push([step, action, tx.now.getTime() - row.startedAt]);
  if (action === 'undo') countCompensation(tx, row, step);
  if (!command) return undefined;
  const { commands } = registeredFor(tx.service);
  if (command.topic !== commands?.topic) {
    if (command.key(data) !== row.key) throw new Error(`${command.type} must have the same key as its saga`);
    const due = deadline === undefined ? undefined : isoTime(deadline);
    send(tx, command, data, { sagaid: row.id, sagastep: step, sagaaction: action, deadline: due });
    return undefined;
  }
  const replyTo = { service: tx.service.name, key: row.key, sagaId: row.id, step, action };
  const context = { replyTo, deadline: deadline === undefined ? undefined : new Date(deadline) };
  const answer = await commands.handle(tx, command.type, data, context);
  return answer === LATER
    ? undefined
    : { type: 'reply', step, action, refusal: answer?.refuse, result: answer?.result };
}

async function carryOut(tx: Tx, row: SagaRow, { state, commands, event }: Transition): Promise<void> {
  row.state = state;
  if (hasEnded(state) && !row.endedAt) {
    row.endedAt = tx.now.getTime();
    row.data = {};
    countEnd(tx, row);
  }
  saveSaga(tx, row);
  if (event) tx.publish(event, messageData(row.data, state));
  const replies: SagaInput[] = [];
  for (const command of commands) {
    const answer = await dispatch(tx, row, command);
    if (answer) replies.push(answer);
  }
  for (const answer of replies) await feed(tx, row, answer);
  keepTimer(tx, row);
}

function noteAnswer({ history, startedAt }: SagaRow, saga: SagaDefinition, reply: SagaReply, now: Date): void {
  const { step, action, refusal } = reply;
  const answered = now.getTime() - startedAt;
  const answer: [answered: number, refusal?: string] = refusal === undefined ? [answered] : [answered, refusal];
  const asked = history.findLast(([name, its]) => currentName(saga, name) === step && its === action);
  if (asked && asked[3] === undefined) asked.push(...answer);
  if (asked || !saga.events) return;
  // Nobody asked for it. A check began with the saga, and a later step when the last one was done.
  const isCheck = saga.steps.some(({ name, kind }) => name === step && kind === 'compensatable');
  const last = isCheck ? undefined : history.findLast((entry) => entry[3] !== undefined);
  history.push([step, action, last?.[3] ?? 0, ...answer]);
}

async function feed(tx: Tx, row: SagaRow, given: SagaInput): Promise<void> {
  const saga = definitionOf(tx, row.name);
  const input = given.type === 'reply' && saga.renamed ? { ...given, step: currentName(saga, given.step) } : given;
  if (input.type === 'reply') noteAnswer(row, saga, input, tx.now);
  await carryOut(tx, row, advance(saga, currentState(saga, row.state), input, clock(tx)));
}

interface SagaStart<Data> {
  /** Pass one from `newSagaId` to store it before the saga's first steps run. */
  readonly id?: string;
  readonly key: string;
  readonly data: Data;
}

export const newSagaId = (): string => newId();

/** Starts a saga. The transaction that calls this is its first step. */
export async function startSaga<Data extends object>(
  tx: Tx,
  saga: SagaDefinition<Data>,
  { id = newSagaId(), key, data }: SagaStart<NoInfer<Data>>,
): Promise<void> {
  const { name, version } = definitionOf(tx, saga.name);
  const start = begin(saga, clock(tx));
  const [{ state }, startedAt] = [start, tx.now.getTime()];
  const history = state.done.map((step): HistoryEntry => [step, 'run', 0, 0]);
  await carryOut(tx, { id, name, version, key, data, state, history, timerAt: null, startedAt, endedAt: null }, start);
}

/** Turns a saga back if it has not passed its pivot. At the pivot, the participant's answer decides. */
export async function interruptSaga(tx: Tx, id: string, reason: string): Promise<void> {
  await feed(tx, await loadSaga(tx, id), { type: 'interrupt', reason });
}

/** Gives a step `ms` from now in place of its timeout. It does nothing unless the saga is still waiting for that step. */
export async function extendStep(tx: Tx, id: string, step: string, extension: Extension): Promise<void> {
  await feed(tx, await loadSaga(tx, id), { type: 'extend', step, extension });
}

/** Tells a choreography what a participant's event says about its step. */
export async function tellSaga(tx: Tx, id: string, report: Omit<SagaReply, 'type'>): Promise<void> {
  await feed(tx, await loadSaga(tx, id), { type: 'reply', ...report });
}

export function replyReceiver(service: string): Receiver {
  const Reply = replyType(service);
  return {
    topic: Reply.topic,
    messages: { Reply },
    handled: [Reply.type],
    awaits: () => true,
    ignored: new Map(),
    async apply(tx, { type, data }) {
      contractFor({ Reply }, type);
      const { sagaId, step, action, refusal, result } = readAs(Reply.schema, data, type);
      const row = await findSaga(tx, sagaId);
      if (row) return feed(tx, row, { type: 'reply', step, action, refusal, result });
      // The database was restored from before the saga. As a dead letter, the reply would stop its key's next saga.
      tx.afterCommit(() => tx.log.warn({ sagaId, step }, 'a reply to a saga that does not exist was dropped'));
    },
  };
}
