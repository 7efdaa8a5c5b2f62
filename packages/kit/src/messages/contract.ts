import type { z } from 'zod';

/** A kind of message: where it goes, what it carries and which key orders it. */
export interface MessageType<Data = unknown> {
  readonly type: string;
  readonly owner: string;
  readonly topic: string;
  readonly schema: z.ZodType<Data>;
  key(this: void, data: Data): string;
}

/** A command also names the reasons for which its owner may refuse it. */
export interface CommandType<Data = unknown, Refusal extends string = string> extends MessageType<Data> {
  readonly refusals: readonly Refusal[];
}

export type DataOf<Type> = Type extends { schema: z.ZodType<infer Data> } ? Data : never;
export type RefusalOf<Type> = Type extends { refusals: readonly (infer Refusal extends string)[] } ? Refusal : never;

/** A topic's messages, by type name. */
export type Topic = Readonly<Record<string, MessageType>>;

type Unplaced<Type> = Omit<Type, 'type' | 'owner' | 'topic'>;
type Placed<Messages> = {
  readonly [Name in keyof Messages]: Messages[Name] & Pick<MessageType, 'type' | 'owner' | 'topic'>;
};

export function event<Data>(
  schema: z.ZodType<Data>,
  key: (data: NoInfer<Data>) => string,
): Unplaced<MessageType<Data>> {
  return { schema, key };
}

export function command<Data, const Refusal extends string = never>(
  schema: z.ZodType<Data>,
  key: (data: NoInfer<Data>) => string,
  refusals: readonly Refusal[] = [],
): Unplaced<CommandType<Data, NoInfer<Refusal>>> {
  return { schema, key, refusals };
}

export const topicName = (owner: string, kind: 'events' | 'commands' | 'replies'): string => `tiffin.${owner}.${kind}`;

function place<Messages extends Record<string, object>>(
  owner: string,
  topic: string,
  messages: Messages,
): Placed<Messages> {
  const entries = Object.entries(messages).map(([type, message]) => [type, { ...message, type, owner, topic }]);
  return Object.fromEntries(entries) as Placed<Messages>;
}

/** The facts that a service publishes. */
export function events<Messages extends Record<string, Unplaced<MessageType>>>(
  owner: string,
  messages: Messages,
): Placed<Messages> {
  return place(owner, topicName(owner, 'events'), messages);
}

/** What sagas may ask a service to do. */
export function commands<Messages extends Record<string, Unplaced<CommandType>>>(
  owner: string,
  messages: Messages,
): Placed<Messages> {
  return place(owner, topicName(owner, 'commands'), messages);
}

export function nameOf(topic: Topic): string {
  const [first] = Object.values(topic);
  if (!first) throw new Error('A topic needs at least one message type');
  return first.topic;
}
