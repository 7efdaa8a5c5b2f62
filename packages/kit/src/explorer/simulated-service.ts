import { errorText } from '../log.ts';
import { stepsAwaited } from '../sagas/transition.ts';
import type { Participant } from './model.ts';
import { SimulatedMove, type Local, type Message } from './simulated-move.ts';
import { awaited, type Task } from './task.ts';

// Read once, since a global is slow to reach from a test's sandbox.
const [isArray, keys, iterator] = [Array.isArray.bind(Array), Object.keys.bind(Object), Symbol.iterator];

function canonical(_: string, value: unknown): unknown {
  if (!value || typeof value !== 'object' || isArray(value)) return value;
  if (iterator in value) throw new TypeError('A model holds plain objects and arrays, not a Set or a Map');
  const sorted: Record<string, unknown> = {};
  for (const key of keys(value).sort()) sorted[key] = value[key as keyof object];
  return sorted;
}

/** Gives equal values one number, whatever the order of their fields. */
export class Numbering<Value> {
  readonly #numbers = new Map<string, number>();
  readonly #values: Value[] = [];

  numberOf(value: Value): number {
    const text = JSON.stringify(value, canonical);
    const number = this.#numbers.get(text) ?? this.#values.push(value) - 1;
    this.#numbers.set(text, number);
    return number;
  }

  at(number: number): Value {
    return this.#values[number] as Value;
  }
}

/** One way in which a transaction can end. */
export interface Successor {
  readonly label: string;
  readonly local: number;
  readonly sent: readonly number[];
  readonly certain: boolean;
  readonly error?: string;
}

function describeMessage(message: Message): string {
  if (message.kind !== 'reply') return message.type;
  const { step, action, refusal } = message.reply;
  return `the reply to ${action} ${step}${refusal ? ` (${refusal})` : ''}`;
}

/** What a service can do from each of its states. Each is worked out once, whatever state the others are in. */
export class SimulatedService {
  readonly name: string;
  readonly participant: Participant<unknown>;
  readonly locals = new Numbering<Local>();
  readonly #messages: Numbering<Message>;
  /** By state, and then by message. */
  readonly #onMessage: Map<number, Successor[]>[] = [];
  readonly #unprompted: Successor[][] = [];

  constructor(name: string, participant: Participant<unknown>, messages: Numbering<Message>) {
    this.name = name;
    this.participant = participant;
    this.#messages = messages;
    this.locals.numberOf({ state: participant.state, sagas: {}, used: {} });
  }

  /** What `onMessage`, or without a message `unprompted`, gave before. Nearly all are known, and a task is dear to start. */
  known(local: number, message?: number): Successor[] | undefined {
    return message === undefined ? this.#unprompted[local] : this.#onMessage[local]?.get(message);
  }

  *onMessage(local: number, number: number): Task<Successor[]> {
    const message = this.#messages.at(number);
    const name = describeMessage(message);
    const successors = yield* this.#run(local, `gets ${name}`, true, (move) => move.receive(message));
    if (message.kind === 'command' && message.context.deadline)
      successors.push({
        label: `${this.name}: drops ${name}, which is past its deadline`,
        local,
        sent: [],
        certain: true,
      });
    (this.#onMessage[local] ??= new Map<number, Successor[]>()).set(number, successors);
    return successors;
  }

  /** Its actions, and its sagas' timeouts. */
  *unprompted(local: number): Task<Successor[]> {
    const { state, sagas, used } = this.locals.at(local);
    const successors: Successor[] = [];
    for (const [id, saga] of Object.entries(sagas)) {
      if (saga.state.wakeAt === undefined) continue;
      const what = `${saga.name} stops waiting for ${stepsAwaited(saga.state).join(' and ') || saga.state.step}`;
      successors.push(...(yield* this.#run(local, what, true, (move) => move.timeOut(id))));
    }
    for (const [name, action] of Object.entries(this.participant.actions ?? {})) {
      if ((used[name] ?? 0) >= (action.times ?? 1) || !(action.when?.(state) ?? true)) continue;
      const act = (move: SimulatedMove): Task<unknown> => {
        if (action.times !== Infinity) move.local.used[name] = (used[name] ?? 0) + 1;
        return awaited(action.run(move));
      };
      successors.push(...(yield* this.#run(local, name, action.certain ?? false, act)));
    }
    this.#unprompted[local] = successors;
    return successors;
  }

  /** Runs the transaction once for each combination of its choices. */
  *#run(local: number, what: string, certain: boolean, run: (move: SimulatedMove) => Task<unknown>): Task<Successor[]> {
    const successors: Successor[] = [];
    const scripts: number[][] = [[]];
    for (const script of scripts) {
      const move = new SimulatedMove(this.name, this.participant, this.locals.at(local), script);
      let error: string | undefined;
      try {
        yield* run(move);
      } catch (thrown) {
        error = errorText(thrown);
      }
      const taken = move.choices.map(({ index }) => index);
      move.choices.forEach(({ options }, at) => {
        if (at >= script.length)
          scripts.push(...options.slice(1).map((_, index) => [...taken.slice(0, at), index + 1]));
      });
      if (move.discarded) continue;
      const chosen = move.choices.map(({ index, options }) => ` [${JSON.stringify(options[index])}]`).join('');
      const sent = move.sent.map((message) => this.#messages.numberOf(message));
      const label = `${this.name}: ${what}${chosen}`;
      successors.push({ label, local: this.locals.numberOf(move.local), sent, certain, error });
    }
    return successors;
  }
}
