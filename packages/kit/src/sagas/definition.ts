import type { CommandType, MessageType, ResultOf } from '../declare/messages.ts';
import { duration } from '../settings.ts';

/** Why a saga turned back: a participant's refusal, `timeout`, or the reason given to `interrupt`. */
export interface Failure {
  readonly step: string;
  readonly reason: string;
}

export interface Step {
  readonly name: string;
  readonly kind: 'compensatable' | 'pivot' | 'retriable';
  /** Absent on the first step, which is the transaction that starts the saga, and on one that an event sets off. */
  readonly run?: CommandType;
  readonly undo?: CommandType;
  readonly abort?: CommandType;
  /** It starts together with the step before it. */
  readonly alongside?: true;
  /** In place of TIFFIN_STEP_TIMEOUT. */
  readonly timeoutMs?: number;
}

export interface SagaOptions {
  readonly version: number;
  /** Each former name of a step, with its present one. Keep it until no saga that used the former is in flight. */
  readonly renamed?: Readonly<Record<string, string>>;
}

/** Each command takes the fields that its contract names from `Data`, and from the latest result of a step, if any. */
export interface SagaDefinition<Data = unknown> extends SagaOptions {
  readonly name: string;
  readonly steps: readonly Step[];
  /** Set on a choreography: what its own service publishes. */
  readonly events?: Readonly<Record<'begun' | 'aborting' | 'failed', MessageType>>;
  /** Never set. It ties the definition to its data's type. */
  readonly data?: Data;
}

/** A command whose fields can all be taken from `Data`. */
type CommandFor<Data, Refusal extends string = string> = Pick<CommandType<unknown, Refusal>, 'refusals' | 'type'> & {
  readonly key: (data: Data) => string;
};
/** Undoing and finishing must succeed in the end, so their commands cannot have refusals. */
export type Unrefusable<Data> = CommandFor<Data, never>;
export type Undo<Data> = Unrefusable<Data & { failure: Failure }>;

interface Timed {
  /** How long to wait for the answer, such as `30s`. Default: TIFFIN_STEP_TIMEOUT. */
  readonly timeout?: `${number}${'ms' | 's' | 'm' | 'h' | 'd'}`;
}

type StepOptions<Data> = Timed & { readonly undo?: Undo<Data> };

interface Beginning<Data> {
  /** Names what the starting transaction does, and how to take it back if a later step can fail. */
  begin(name: string, options?: { undo: Undo<Data> }): BeforePivot<Data>;
}

interface BeforePivot<Data> {
  /** A step that can be refused or time out. `undo` also gets the saga's `failure`. */
  step(name: string, run: CommandFor<Data>, options?: StepOptions<Data>): AfterStep<Data>;
  /**
   * The step that decides. With `abort`, silence past the deadline sends that command, which the participant
   * refuses if it has already answered. Without it, the saga waits for as long as it takes.
   */
  pivot<Command extends CommandFor<Data>>(
    name: string,
    run: Command,
    options?: Timed & { abort: CommandFor<Data> },
  ): AfterPivot<Data, ResultOf<Command>>;
}

interface AfterStep<Data> extends BeforePivot<Data> {
  /** A step that runs, and is undone, at the same time as the one before it. The next waits for both. */
  alongside(name: string, run: CommandFor<Data>, options?: StepOptions<Data>): AfterStep<Data>;
}

interface AfterPivot<Data, Result = unknown> extends SagaDefinition<Data> {
  retriable<Command extends Unrefusable<Data & Result>>(
    name: string,
    run: Command,
  ): AfterRetriable<Data, Result, unknown extends ResultOf<Command> ? Result : ResultOf<Command>>;
}

interface AfterRetriable<Data, Earlier, Result> extends AfterPivot<Data, Result> {
  /** A step that runs at the same time as the one before it. It cannot use that one's result, and gives none. */
  alongside(name: string, run: Unrefusable<Data & Earlier>): AfterRetriable<Data, Earlier, Result>;
}

/** Declares a saga: compensatable steps, then one pivot, then retriable steps. Another order does not compile. */
export function saga<Data>(name: string, { version, renamed }: SagaOptions): Beginning<Data> {
  function add(steps: readonly Step[], stepName: string, kind: Step['kind'], options: object): Step[] {
    if (steps.some((step) => step.name === stepName)) throw new Error(`${name} has two steps named ${stepName}`);
    const { timeout, ...commands }: Timed = options;
    const timeoutMs = timeout === undefined ? undefined : duration(timeout).safeParse(timeout).data;
    if (timeout !== undefined && timeoutMs === undefined)
      throw new Error(`The timeout of ${stepName} in ${name} must be a time above zero, such as 30s or 2h`);
    return [...steps, { name: stepName, kind, timeoutMs, ...commands }];
  }
  const afterPivot = <Result>(steps: Step[]): AfterPivot<Data, Result> => ({
    name,
    version,
    renamed,
    steps,
    retriable: (step, run) => afterRetriable(add(steps, step, 'retriable', { run })),
  });
  const afterRetriable = <Earlier, Result>(steps: Step[]): AfterRetriable<Data, Earlier, Result> => ({
    ...afterPivot<Result>(steps),
    alongside: (step, run) => afterRetriable(add(steps, step, 'retriable', { run, alongside: true })),
  });
  const beforePivot = (steps: Step[]): BeforePivot<Data> => ({
    step: (step, run, options) => afterStep(add(steps, step, 'compensatable', { run, ...options })),
    pivot: (step, run, options) => afterPivot(add(steps, step, 'pivot', { run, ...options })),
  });
  const afterStep = (steps: Step[]): AfterStep<Data> => ({
    ...beforePivot(steps),
    alongside: (step, run, options) =>
      afterStep(add(steps, step, 'compensatable', { run, ...options, alongside: true })),
  });
  return { begin: (step, options) => beforePivot(add([], step, 'compensatable', { ...options })) };
}

/** The steps in order, with those that run at the same time in one list. */
export function stagesOf({ steps }: SagaDefinition): [Step, ...Step[]][] {
  const stages: [Step, ...Step[]][] = [];
  for (const step of steps) {
    if (step.alongside) stages.at(-1)?.push(step);
    else stages.push([step]);
  }
  return stages;
}
