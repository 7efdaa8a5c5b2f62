import type { MessageType } from '../declare/messages.ts';
import { advance, begin } from '../sagas/advance.ts';
import type { SagaDefinition } from '../sagas/definition.ts';
import { missingData } from '../sagas/deploys.ts';
import { stepTimeout } from '../sagas/orchestrator.ts';
import { LATER, type Answer, type CommandContext } from '../sagas/participant.ts';
import type { ReplyTo } from '../sagas/reply.ts';
import {
  hasEnded,
  messageData,
  type Extension,
  type SagaCommand,
  type SagaInput,
  type SagaReply,
  type SagaState,
  type Transition,
} from '../sagas/transition.ts';
import type { Move, Participant } from './model.ts';
import { awaited, runTask, type Task } from './task.ts';

/** Time stands still, so that equal states look equal. A wait ends when the search says so. */
const CLOCK = { now: 0, stepTimeout: stepTimeout({ env: {} }) };

export type Message =
  | { kind: 'event'; type: string; data: unknown }
  | { kind: 'command'; to: string; type: string; data: unknown; context: CommandContext }
  | { kind: 'reply'; to: string; sagaId: string; reply: Omit<SagaReply, 'type'> };

/** All that one service stores. */
export interface Local {
  state: unknown;
  readonly sagas: Record<string, { name: string; data: object; state: SagaState }>;
  /** How often each limited action has happened. */
  readonly used: Record<string, number>;
}

/** Does in memory what the orchestrator and the outbox do in a transaction. */
export class SimulatedMove implements Move<unknown> {
  readonly sent: Message[] = [];
  readonly choices: { index: number; options: unknown[] }[] = [];
  readonly local: Local;
  discarded = false;
  readonly #service: string;
  readonly #participant: Participant<unknown>;
  readonly #script: readonly number[];

  /** `script` says which option each `choose` takes. Past its end, the first is taken. */
  constructor(service: string, participant: Participant<unknown>, local: Local, script: readonly number[]) {
    this.#service = service;
    this.#participant = participant;
    this.local = structuredClone(local);
    this.#script = script;
  }

  get state(): unknown {
    return this.local.state;
  }

  set state(state: unknown) {
    this.local.state = state;
  }

  choose<Option>(...options: Option[]): Option {
    const index = this.#script[this.choices.length] ?? 0;
    this.choices.push({ index, options });
    return options[index] as Option;
  }

  publish<Data>({ type, schema }: MessageType<Data>, data: Data): void {
    this.sent.push({ kind: 'event', type, data: schema.parse(data) });
  }

  reply({ service, sagaId, step, action }: ReplyTo, refusal?: string, result?: unknown): void {
    this.sent.push({ kind: 'reply', to: service, sagaId, reply: { step, action, refusal, result } });
  }

  startSaga(name: string, id: string, data: object): void | Promise<void> {
    const start = begin(this.#definition(name), CLOCK);
    this.local.sagas[id] = { name, data, state: start.state };
    return runTask(this.#carryOut(id, start));
  }

  interruptSaga(id: string, reason: string): void | Promise<void> {
    return runTask(this.#feed(id, { type: 'interrupt', reason }));
  }

  tellSaga(id: string, report: Omit<SagaReply, 'type'>): void | Promise<void> {
    return runTask(this.#feed(id, { type: 'reply', ...report }));
  }

  extendStep(id: string, step: string, extension: Extension): void | Promise<void> {
    return runTask(this.#feed(id, { type: 'extend', step, extension }));
  }

  discard(): void {
    this.discarded = true;
  }

  timeOut(id: string): Task {
    return this.#feed(id, { type: 'timeout' }, CLOCK.stepTimeout);
  }

  *receive(message: Message): Task {
    if (message.kind === 'reply') {
      yield* this.#feed(message.sagaId, { type: 'reply', ...message.reply });
    } else if (message.kind === 'event') {
      yield* awaited(this.#participant.events?.[message.type]?.(this, message.data as never));
    } else {
      const answer = yield* this.#handle(message.type, message.data, message.context);
      if (answer !== LATER) this.reply(message.context.replyTo, answer?.refuse, answer?.result);
    }
  }

  #handle(type: string, data: unknown, context: CommandContext): Task<Answer<string>> {
    const handler = this.#participant.commands?.[type];
    if (!handler) throw new Error(`The model has no handler for ${type}`);
    return awaited(handler(this, data as never, context));
  }

  #definition(name: string): SagaDefinition {
    const saga = this.#participant.sagas?.find((candidate) => candidate.name === name);
    if (!saga) throw new Error(`The model lists no saga named ${name}`);
    return saga;
  }

  #row(id: string): Local['sagas'][string] {
    const row = this.local.sagas[id];
    if (!row) throw new Error(`There is no saga ${id}`);
    return row;
  }

  #feed(id: string, input: SagaInput, now = CLOCK.now): Task {
    const { name, state } = this.#row(id);
    return this.#carryOut(id, advance(this.#definition(name), state, input, { ...CLOCK, now }));
  }

  *#carryOut(id: string, { state, commands, event }: Transition): Task {
    const row = this.#row(id);
    row.state = { ...state, wakeAt: state.wakeAt === undefined ? undefined : CLOCK.stepTimeout };
    const data = messageData(row.data, row.state);
    if (event) this.publish(event, data);
    const replies: SagaInput[] = [];
    for (const command of commands) replies.push(...(yield* this.#dispatch(id, command, data)));
    for (const reply of replies) yield* this.#feed(id, reply);
    const why = hasEnded(row.state) ? undefined : missingData(this.#definition(row.name), row.state, row.data);
    if (why) throw new Error(`A deploy would be refused for ${row.name}: ${why}`);
  }

  *#dispatch(sagaId: string, { step, action, command, deadline }: SagaCommand, all: object): Task<SagaInput[]> {
    if (!command) return [];
    const { type, owner } = command;
    const data = command.schema.parse(all);
    const replyTo = { service: this.#service, key: command.key(data), sagaId, step, action };
    const context = { replyTo, deadline: deadline === undefined ? undefined : new Date(CLOCK.stepTimeout) };
    if (owner !== this.#service) {
      this.sent.push({ kind: 'command', to: owner, type, data, context });
      return [];
    }
    const answer = yield* this.#handle(type, data, context);
    return answer === LATER ? [] : [{ type: 'reply', step, action, refusal: answer?.refuse, result: answer?.result }];
  }
}
