import { isoTime } from '../iso-time.ts';
import type { CommandType, MessageType } from '../declare/messages.ts';
import type { Failure } from './definition.ts';
import type { Action } from './reply.ts';

/** A wait that takes the place of a step's timeout, as when the step waits for a person. */
export interface Extension {
  readonly ms: number;
  /** The saga's failure if the time runs out, in place of `timeout`. */
  readonly reason: string;
}

/** Steps are stored by name, so that a deploy can add one while sagas are in flight. */
export interface SagaState {
  readonly phase: 'running' | 'aborting' | 'undoing' | 'completed' | 'compensated';
  /** The step whose answer the saga is waiting for. */
  readonly step: string;
  /** The steps that were sent together with it, if any. Those of them all that have answered are in `done`. */
  readonly beside?: readonly string[];
  /** Steps that have been carried out and not yet sent their undo, oldest first. */
  readonly done: readonly string[];
  /** Steps whose undo has been sent and not yet answered. */
  readonly undoing: readonly string[];
  readonly failure?: Failure;
  readonly lastResult?: unknown;
  /** When to stop waiting, in milliseconds since 1970. */
  readonly wakeAt?: number;
  /** Set while `wakeAt` is the end of such a wait. */
  readonly extension?: Extension;
}

export interface SagaReply {
  readonly type: 'reply';
  readonly step: string;
  readonly action: Action;
  readonly refusal?: string;
  readonly result?: unknown;
}

export type SagaInput =
  | SagaReply
  | { readonly type: 'timeout' }
  | { readonly type: 'interrupt'; readonly reason: string }
  | { readonly type: 'extend'; readonly step: string; readonly extension: Extension };

export interface SagaCommand {
  readonly step: string;
  readonly action: Action;
  /** Absent where the participant acts on an event. */
  readonly command?: CommandType;
  readonly deadline?: number;
}

export interface Transition {
  readonly state: SagaState;
  readonly commands: readonly SagaCommand[];
  /** What a choreography publishes. */
  readonly event?: MessageType;
}

export interface Clock {
  readonly now: number;
  readonly stepTimeout: number;
}

export const hasEnded = ({ phase }: SagaState): boolean => phase === 'completed' || phase === 'compensated';

/** The steps that the saga sent last. */
export const stepsSent = ({ step, beside = [] }: SagaState): string[] => [step, ...beside];

/** Those of them that have yet to be carried out. */
export const stepsAwaited = (state: SagaState): string[] =>
  stepsSent(state).filter((name) => !state.done.includes(name));

/** What a saga's messages take their fields from. `due` is a command's own deadline. */
export function messageData(data: object, { lastResult, failure, wakeAt }: SagaState, due = wakeAt): object {
  const deadline = due === undefined ? undefined : isoTime(due);
  return Object.assign({ deadline }, data, lastResult, { failure });
}
