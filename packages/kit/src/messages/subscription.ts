import type { Tx } from '../core/tx.ts';
import { nameOf, type DataOf, type MessageType, type Topic } from '../declare/messages.ts';
import { UnreadableMessage, readData, valuesAt, type Envelope } from '../core/envelope.ts';

/** Applies the messages of one topic. */
export interface Receiver {
  readonly topic: string;
  readonly messages: Topic;
  /** The types that it has a handler for. */
  readonly handled: readonly string[];
  /** Absent where the receiver owns the contract. */
  readonly values?: Values;
  /** Whether a saga waits for such a message. One that keeps failing is then still retried as a dead letter. */
  awaits(type: string | undefined): boolean;
  /** For each type that is ignored on purpose, the reason. */
  readonly ignored: ReadonlyMap<string, string>;
  apply(tx: Tx, envelope: Envelope): Promise<void>;
}

interface Ignored {
  readonly because: string;
}

/** By a field's path, such as `refunds.state`: the enum values that a subscriber was written for, or why any will do. */
type Values = Readonly<Record<string, readonly string[] | Ignored>>;

export type Handler<Data> = (tx: Tx, data: Data) => Promise<unknown>;

/** The ID of the event in hand, and its time by its sender's clock. Both stay the same when it is sent again. */
export function eventOf({ envelope }: Tx): { id: string; at: Date } {
  if (!envelope) throw new Error('This handler was not given an event');
  return { id: envelope.id, at: new Date(envelope.time) };
}

/** Spread this among a subscription's handlers to say that it has no use for these types, and why. */
export function ignore<const Type extends string>(because: string, ...types: Type[]): Record<NoInfer<Type>, Ignored> {
  return Object.fromEntries(types.map((type) => [type, { because }])) as Record<Type, Ignored>;
}

/** Spread this among a subscription's handlers to give these types the same one. */
export function each<Same extends Handler<never>, const Type extends string>(
  handler: Same,
  ...types: Type[]
): Record<NoInfer<Type>, Same> {
  return Object.fromEntries(types.map((type) => [type, handler])) as Record<Type, Same>;
}

export function contractFor(topic: Topic, type: string): MessageType {
  if (!Object.hasOwn(topic, type)) throw new UnreadableMessage(`The type ${type} is unknown on ${nameOf(topic)}`);
  return topic[type] as MessageType;
}

function requireDecided(values: Values, data: unknown): void {
  for (const [path, decided] of Object.entries(values)) {
    if ('because' in decided) continue;
    const other = valuesAt(data, path).find(
      (value) => !decided.includes(typeof value === 'string' ? value : JSON.stringify(value)),
    );
    if (other !== undefined)
      throw new UnreadableMessage(`This service has not decided on ${JSON.stringify(other)} in ${path}`);
  }
}

/** Reads a topic. Leaving out one of its types does not compile. A value that `values` leaves out is a dead letter. */
export function subscribe<Events extends Topic>(
  topic: Events,
  handlers: { readonly [Type in keyof Events]: Handler<DataOf<Events[Type]>> | Ignored },
  values: Values = {},
): Receiver {
  const decisions = new Map(Object.entries(handlers as Record<string, Handler<unknown> | Ignored>));
  return {
    topic: nameOf(topic),
    messages: topic,
    handled: [...decisions].flatMap(([type, what]) => ('because' in what ? [] : [type])),
    values,
    awaits: (type = '') => topic[type]?.awaited ?? false,
    ignored: new Map([...decisions].flatMap(([type, what]) => ('because' in what ? [[type, what.because]] : []))),
    async apply(tx, envelope) {
      const { type } = envelope;
      const { schema } = contractFor(topic, type);
      const handler = decisions.get(type);
      if (typeof handler !== 'function') throw new UnreadableMessage(`This service has no handler for ${type}`);
      const read = readData(schema, envelope);
      requireDecided(values, read);
      tx.envelope = envelope;
      await handler(tx, read);
    },
  };
}
