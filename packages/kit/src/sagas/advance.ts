import { beginFollowing, follow } from './choreography.ts';
import { stagesOf, type SagaDefinition, type Step } from './definition.ts';
import {
  hasEnded,
  stepsAwaited,
  stepsSent,
  type Clock,
  type Extension,
  type SagaCommand,
  type SagaInput,
  type SagaReply,
  type SagaState,
  type Transition,
} from './transition.ts';

/** Undos go in reverse, and together only for steps that ran together. One that is not answered within this time stops holding up the rest. */
const UNDO_PATIENCE_MS = 2000;

function stepNamed({ name, steps }: SagaDefinition, stepName: string): Step {
  const step = steps.find((candidate) => candidate.name === stepName);
  if (!step) throw new Error(`${name} has no step named ${stepName}`);
  return step;
}

const sentTogether = (step: Step, others: Step[]): Pick<SagaState, 'step' | 'beside'> => ({
  step: step.name,
  beside: others.length > 0 ? others.map(({ name }) => name) : undefined,
});

const undoOf = ({ name, undo }: Step): SagaCommand => ({ step: name, action: 'undo', command: undo });

const timeoutOf = ({ timeoutMs }: Step, clock: Clock): number => timeoutMs ?? clock.stepTimeout;

const undoPatience = (clock: Clock): number => Math.min(UNDO_PATIENCE_MS, clock.stepTimeout);

/** The steps that have not answered, the one whose time runs out first at the front. */
const silentSteps = (saga: SagaDefinition, state: SagaState, clock: Clock): Step[] =>
  stepsAwaited(state)
    .map((name) => stepNamed(saga, name))
    .sort((a, b) => timeoutOf(a, clock) - timeoutOf(b, clock));

/** For how long after sending its last steps a saga in this state waits. */
export function patienceOf(saga: SagaDefinition, state: SagaState, clock: Clock): number {
  if (state.phase === 'undoing') return undoPatience(clock);
  const [first] = silentSteps(saga, state, clock);
  return state.extension?.ms ?? (first ? timeoutOf(first, clock) : clock.stepTimeout);
}

/** The steps that remain may have longer than the one that has answered. */
function waitForRest(saga: SagaDefinition, state: SagaState, done: string[], clock: Clock): Transition {
  const rest = { ...state, done };
  if (rest.wakeAt !== undefined) rest.wakeAt += patienceOf(saga, rest, clock) - patienceOf(saga, state, clock);
  return { state: rest, commands: [] };
}

/** Notes that a step is done. Once all that were sent with it are, the next start. */
function forward(saga: SagaDefinition, state: SagaState, finished: string, clock: Clock): Transition {
  const done = [...state.done, finished];
  const sent = stepsSent(state);
  if (!sent.every((name) => done.includes(name))) return waitForRest(saga, state, done, clock);
  const [next, ...later] = saga.steps.slice(saga.steps.findLastIndex(({ name }) => sent.includes(name)) + 1);
  if (!next) return { state: { phase: 'completed', step: finished, done, undoing: [] }, commands: [] };
  const end = later.findIndex(({ alongside }) => !alongside);
  const others = end < 0 ? later : later.slice(0, end);
  const isTimed = next.kind === 'compensatable' || next.abort;
  const commands = [next, ...others].map((step): SagaCommand => {
    const deadline = isTimed ? clock.now + timeoutOf(step, clock) : undefined;
    return { step: step.name, action: 'run', command: step.run, deadline };
  });
  const wakeAt = isTimed ? Math.min(...commands.flatMap(({ deadline }) => deadline ?? [])) : undefined;
  const { lastResult } = state;
  return {
    state: { phase: 'running', ...sentTogether(next, others), done, undoing: [], lastResult, wakeAt },
    commands,
  };
}

function undoNext(saga: SagaDefinition, state: SagaState, clock: Clock): Transition {
  const last = state.done.findLast((name) => stepNamed(saga, name).undo);
  const stage = stagesOf(saga).find((steps) => steps.some(({ name }) => name === last)) ?? [];
  const undone = stage.filter(({ name, undo }) => undo && state.done.includes(name));
  const [step, ...others] = undone;
  if (!step) {
    const phase = state.undoing.length > 0 ? 'undoing' : 'compensated';
    return {
      state: { ...state, phase, beside: undefined, done: [], wakeAt: undefined, extension: undefined },
      commands: [],
    };
  }
  const names = undone.map(({ name }) => name);
  return {
    state: {
      ...state,
      phase: 'undoing',
      ...sentTogether(step, others),
      done: state.done.filter((name) => stepNamed(saga, name).undo && !names.includes(name)),
      undoing: [...state.undoing, ...names],
      extension: undefined,
      wakeAt: clock.now + undoPatience(clock),
    },
    commands: undone.map(undoOf),
  };
}

/** The steps that have not answered may or may not have happened. */
function giveUp(saga: SagaDefinition, state: SagaState, reason: string, clock: Clock): Transition {
  const silent = silentSteps(saga, state, clock);
  const step = silent[0] as Step;
  const failure = { step: step.name, reason };
  if (step.abort) {
    const aborting = { ...state, phase: 'aborting', failure, wakeAt: undefined, extension: undefined } as const;
    return { state: aborting, commands: [{ step: step.name, action: 'abort', command: step.abort }] };
  }
  if (step.kind !== 'compensatable') return { state, commands: [] };
  const undone = silent.filter(({ undo }) => undo);
  const rest = undoNext(saga, { ...state, failure, undoing: undone.map(({ name }) => name) }, clock);
  return { ...rest, commands: [...undone.map(undoOf), ...rest.commands] };
}

function undoAnswered(saga: SagaDefinition, state: SagaState, step: string, clock: Clock): Transition {
  const rest = { ...state, undoing: state.undoing.filter((name) => name !== step) };
  const sent = stepsSent(state);
  const wasLast = sent.includes(step) && !sent.some((name) => rest.undoing.includes(name));
  return wasLast || state.done.length === 0 ? undoNext(saga, rest, clock) : { state: rest, commands: [] };
}

function answered(saga: SagaDefinition, state: SagaState, reply: SagaReply, clock: Clock): Transition {
  const { step, action, refusal } = reply;
  const { kind, run, alongside } = stepNamed(saga, step);
  const unchanged = { state, commands: [] };
  if (refusal !== undefined && (action === 'undo' || kind === 'retriable')) {
    throw new Error(`${step} of ${saga.name} cannot be refused, yet was: ${refusal}`);
  }
  if (state.phase === 'undoing') {
    return action === 'undo' && state.undoing.includes(step) ? undoAnswered(saga, state, step, clock) : unchanged;
  }
  const awaited = stepsAwaited(state);
  if (!awaited.includes(step) || action === 'undo') return unchanged;
  // A refused abort means that the pivot has answered, and that answer decides.
  if (action === 'abort') return state.phase === 'aborting' && !refusal ? undoNext(saga, state, clock) : unchanged;
  if (refusal === undefined) {
    const result = alongside ? undefined : run?.result?.parse(reply.result);
    return forward(saga, { ...state, lastResult: result ?? state.lastResult }, step, clock);
  }
  // The steps beside it may yet be carried out. An undo follows its command on the same topic, so it need not wait.
  const done = [...state.done, ...awaited.filter((name) => name !== step)];
  return undoNext(saga, { ...state, done, failure: state.failure ?? { step, reason: refusal } }, clock);
}

/** News of a wait can come after the step's answer, or after the saga has given the step up. */
function extend(state: SagaState, step: string, extension: Extension, clock: Clock): Transition {
  const isWaiting = state.phase === 'running' && stepsAwaited(state).includes(step) && state.wakeAt !== undefined;
  return { state: isWaiting ? { ...state, wakeAt: clock.now + extension.ms, extension } : state, commands: [] };
}

/** The first step is the caller's own transaction, so the saga starts by going on from it. */
export function begin(saga: SagaDefinition, clock: Clock): Transition {
  if (saga.events) return beginFollowing(saga, clock);
  const step = saga.steps[0]?.name ?? '';
  return forward(saga, { phase: 'running', step, done: [], undoing: [] }, step, clock);
}

/** The whole orchestrator: from a state and an input to the next state and the commands to send. */
export function advance(saga: SagaDefinition, state: SagaState, input: SagaInput, clock: Clock): Transition {
  const unchanged = { state, commands: [] };
  if (hasEnded(state)) return unchanged;
  // In a rolling deploy these may be a newer version's names. Throwing leaves the input for a replica that knows them.
  for (const name of stepsSent(state)) stepNamed(saga, name);
  if (input.type === 'reply') stepNamed(saga, input.step);
  if (input.type === 'extend') return extend(state, input.step, input.extension, clock);
  if (saga.events) return follow(saga, state, input, clock);
  switch (input.type) {
    case 'reply':
      return answered(saga, state, input, clock);
    case 'interrupt':
      return state.phase === 'running' ? giveUp(saga, state, input.reason, clock) : unchanged;
    case 'timeout':
      if (state.wakeAt === undefined || clock.now < state.wakeAt) return unchanged;
      if (state.phase === 'undoing') return undoNext(saga, state, clock);
      return giveUp(saga, state, state.extension?.reason ?? 'timeout', clock);
  }
}
