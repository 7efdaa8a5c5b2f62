import { hasEnded } from '../sagas/transition.ts';
import { BoundSteps } from './bound-steps.ts';
import type { Invariants, Model, Participant } from './model.ts';
import { Network, keyOf, type Step, type World } from './network.ts';
import type { Local } from './simulated-move.ts';
import { runTask, type Task } from './task.ts';

interface Exploration<States> {
  readonly states: number;
  /** The services' states wherever they came to rest, once each. */
  readonly endings: States[];
  /** The first invariant to break, with the shortest way there. */
  readonly broken?: { readonly invariant: string; readonly trace: string[]; readonly states: States };
}

const firstBroken = <States>(invariants: Invariants<States> = {}, states: States): string | undefined =>
  Object.entries(invariants).find(([, holds]) => !holds(states))?.[0];

const isBound = ({ successor, repeated }: Step): boolean => successor.certain && !repeated;

const labelOf = ({ successor, repeated }: Step): string => (repeated ? `${successor.label}, again` : successor.label);

const NO_MESSAGES: Omit<World, 'locals'> = { queues: [], handled: [] };

function* search<States>(model: Model<States>): Task<Exploration<States>> {
  const network = new Network(model.participants as Record<string, Participant<unknown>>);
  const localsOf = ({ locals }: World): Local[] => network.services.map((it, at) => it.locals.at(locals[at] as number));
  const statesOf = (world: World): States =>
    Object.fromEntries(localsOf(world).map(({ state }, at) => [network.services[at]?.name, state])) as States;

  const seen = new Map([[keyOf(network.start), 0]]);
  const checked = new Set<string>();
  const endings = new Map<string, States>();
  const queue = [network.start];
  const rests: number[] = [];
  const boundSteps = new BoundSteps();
  const [parents, labels] = [[-1], ['']];

  function result(world: World, index: number, invariant: string, ...last: string[]): Exploration<States> {
    const trace = last;
    for (let at = index; at > 0; at = parents[at] as number) trace.unshift(labels[at] as string);
    return { states: seen.size, endings: [...endings.values()], broken: { invariant, trace, states: statesOf(world) } };
  }

  function whatIsBroken(world: World, atRest: boolean): string | undefined {
    const key = keyOf(world);
    const always = checked.has(key) ? undefined : firstBroken(model.always, statesOf(world));
    checked.add(key);
    if (always || !atRest || endings.has(key)) return always;
    endings.set(key, statesOf(world));
    const waiting = localsOf(world).flatMap(({ sagas }) =>
      Object.values(sagas).filter(({ state }) => !hasEnded(state)),
    );
    return waiting[0] ? `${waiting[0].name} ends` : firstBroken(model.atRest, statesOf(world));
  }

  for (let index = 0; index < queue.length; index++) {
    const world = queue[index] as World;
    const steps = yield* network.stepsFrom(world);
    const atRest = !steps.some(isBound);
    if (atRest) rests.push(index);
    // Only the services' states are needed from here on, so the messages are let go.
    const stored = (queue[index] = { locals: world.locals, ...NO_MESSAGES });
    const broken = whatIsBroken(stored, atRest);
    if (broken) return result(world, index, broken);
    for (const step of steps) {
      if (step.successor.error)
        return result(world, index, `no handler throws (${step.successor.error})`, labelOf(step));
      const key = keyOf(step.world);
      const at = seen.get(key) ?? queue.length;
      if (at === queue.length) {
        seen.set(key, at);
        queue.push(step.world);
        parents.push(index);
        labels.push(labelOf(step));
      }
      if (isBound(step)) boundSteps.add(index, at);
    }
    if (seen.size > (model.maxStates ?? 2_000_000)) {
      throw new Error(`The model has more than ${seen.size - 1} states. Does it store a counter or a version?`);
    }
  }
  const endless = boundSteps.firstCutOff(rests, queue.length);
  if (endless >= 0) return result(queue[endless] as World, endless, 'it can come to rest from here');
  return { states: seen.size, endings: [...endings.values()] };
}

/**
 * Walks every ordering of messages, refusals, repeats, timeouts and actions, breadth first. Besides the model's own
 * invariants, no handler may throw, no saga may be left waiting, and no work may go round for ever.
 */
export function explore<States>(model: Model<States>): Exploration<States> {
  const { done, value } = search(model).next();
  if (!done) throw new TypeError('A handler gave a promise, so the model needs exploreAsync');
  return value;
}

/** As `explore`, for a model whose handlers and actions may give promises. They run one at a time. */
export const exploreAsync = async <States>(model: Model<States>): Promise<Exploration<States>> =>
  runTask(search(model));

export function describeExploration({ states, endings, broken }: Exploration<unknown>): string {
  if (!broken) return `${states} states, ${endings.length} endings, nothing broken`;
  const steps = broken.trace.map((step, index) => `${String(index + 1).padStart(4)}. ${step}`);
  return [`Not true: ${broken.invariant}`, ...steps].join('\n');
}
