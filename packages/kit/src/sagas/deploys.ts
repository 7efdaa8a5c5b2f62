import { z } from 'zod';
import type { MessageType } from '../declare/messages.ts';
import type { Service } from '../core/service.ts';
import { UnreadableJson } from '../database/stored-json.ts';
import { StartRefused } from '../settings.ts';
import type { SagaDefinition, Step } from './definition.ts';
import type { SagaRow, UnparsedSaga } from './saga-table.ts';
import { readState } from './stored-saga.ts';
import { messageData, stepsSent, type SagaState } from './transition.ts';

export const currentName = ({ renamed }: SagaDefinition, step: string): string =>
  renamed && Object.hasOwn(renamed, step) ? (renamed[step] as string) : step;

/** A state that an earlier version stored, in this version's names. */
export function currentState(saga: SagaDefinition, state: SagaState): SagaState {
  if (!saga.renamed) return state;
  const rename = (step: string): string => currentName(saga, step);
  const { step, beside, done, undoing } = state;
  return {
    ...state,
    step: rename(step),
    beside: beside?.map(rename),
    done: done.map(rename),
    undoing: undoing.map(rename),
  };
}

type InFlight = Pick<UnparsedSaga, 'id' | 'name' | 'version' | 'key' | 'data' | 'state'>;

const stepNamed = ({ steps }: SagaDefinition, name: string): Step | undefined => steps.find((it) => it.name === name);

/** A step whose place in this version contradicts what the saga has done, or is waiting for. */
function misplacedStep(saga: SagaDefinition, state: SagaState): string | undefined {
  const final = state.done.find((name) => stepNamed(saga, name)?.kind !== 'compensatable');
  if (state.phase === 'undoing') return final && `${final} has moved across the pivot`;

  const index = (name: string): number => saga.steps.findIndex((step) => step.name === name);
  const sent = stepsSent(state);
  const moved = state.done.find((name) => !sent.includes(name) && index(name) >= index(state.step));
  if (moved) return `${moved} is done, and now comes after ${state.step}`;

  const step = stepNamed(saga, state.step);
  const parted = sent.find((name) => stepNamed(saga, name)?.kind !== step?.kind);
  if (parted) return `${parted} runs beside ${state.step}, and one of them has moved across the pivot`;
  const couldTurnBack = state.wakeAt !== undefined || state.phase === 'aborting';
  const crossed = `${state.step} has moved across the pivot`;
  if (step?.kind === (couldTurnBack ? 'retriable' : 'compensatable')) return crossed;
  // A choreography keeps no list of what is done, and its pivot is aborted by an event.
  if (saga.events) return undefined;
  if (step?.kind === 'retriable' && !final) return crossed;
  // The participant ignores a command past its deadline, so only an abort would ever get an answer.
  if (step?.kind === 'pivot' && !step.abort && state.wakeAt !== undefined) {
    return `${state.step} has a deadline, and is now a pivot with no abort`;
  }
  return undefined;
}

interface ToSend {
  readonly message: MessageType | undefined;
  /** The result that it will be sent with, if that has yet to arrive. */
  readonly result?: z.ZodType;
}

/** The commands of the steps ahead, each with the latest result that the steps before it have yet to give. */
function runsAhead(steps: readonly Step[], state: SagaState): ToSend[] {
  const runs: ToSend[] = [];
  let [result, next]: (z.ZodType | undefined)[] = [];
  for (const { name, run, alongside } of steps) {
    if (!alongside) result = next;
    if (!alongside && !state.done.includes(name)) next = run?.result ?? next;
    if (!stepsSent(state).includes(name)) runs.push({ message: run, result });
  }
  return runs;
}

function stillToSend({ steps, events }: SagaDefinition, state: SagaState): ToSend[] {
  const rest = steps.slice(steps.findIndex(({ name }) => name === state.step));
  const undos = steps.filter(({ name }) => state.done.includes(name)).map(({ undo }) => ({ message: undo }));
  if (state.phase === 'undoing') return undos;
  const runs = runsAhead(rest, state);
  if (rest[0]?.kind === 'retriable') return runs;
  const others = [...rest.flatMap(({ undo, abort }) => [undo, abort]), events?.aborting, events?.failed];
  return [...runs, ...undos, ...others.map((message) => ({ message }))];
}

/** Only a plain object's fields are known beforehand. A fault that names no field may lie in any. */
const mayGive = (result: z.ZodType, field: PropertyKey | undefined): boolean =>
  !(result instanceof z.ZodObject) || field === undefined || Object.hasOwn(result.shape, field);

/** Names a message that the saga may yet send, and that its data could not fill. */
export function missingData(saga: SagaDefinition, state: SagaState, data: object): string | undefined {
  const failure = state.failure ?? { step: state.step, reason: 'timeout' };
  for (const { message, result } of stillToSend(saga, state)) {
    const known = messageData(data, { ...state, failure, lastResult: result ? undefined : state.lastResult });
    const issue = message?.schema
      .safeParse(known)
      .error?.issues.find(({ path }) => !result || !mayGive(result, path[0]));
    if (issue)
      return `${message?.type} needs ${String(issue.path[0] ?? 'a field')}, which its data lacks or has in another form`;
  }
  return undefined;
}

/** Why this definition could not take a stored saga to its end, if it could not. */
function whyNotContinued(
  saga: SagaDefinition | undefined,
  row: Pick<SagaRow, 'version' | 'state' | 'data'>,
): string | undefined {
  if (!saga) return 'the service no longer lists that saga';
  const state = currentState(saga, row.state);
  const gone = [...stepsSent(state), ...state.done, ...state.undoing].find((name) => !stepNamed(saga, name));
  if (gone) return `the step ${gone} is gone: keep it, or give its new name under \`renamed\``;

  // Bad data that this version took in makes one dead letter. A refusal would keep the whole service down for good.
  const isOwn = row.version === saga.version;
  return misplacedStep(saga, state) ?? (isOwn ? undefined : missingData(saga, state, row.data));
}

function whyStuck(sagas: readonly SagaDefinition[], { id, name, version, state, data }: InFlight): string | undefined {
  try {
    const saga = sagas.find((it) => it.name === name);
    return whyNotContinued(saga, { version, state: readState(state, id), data });
  } catch (error) {
    if (error instanceof UnreadableJson) return error.message;
    throw error;
  }
}

const NAMED = 10;

/** Refuses the start if a saga in flight could not go on under this version's definitions. */
export async function checkSagasInFlight({ db, name }: Service, sagas: readonly SagaDefinition[]): Promise<void> {
  const stuck: string[] = [];
  for (let after: string | undefined = ''; after !== undefined;) {
    const rows: InFlight[] = await db.all`
      select id, name, version, key, data, state from kit.sagas where ended_at is null and id::text > ${after} order by id::text limit 5000`;
    for (const row of rows) {
      const why = whyStuck(sagas, row);
      if (why) stuck.push(`  ${row.name} version ${row.version}, ${row.id}, of ${row.key}: ${why}`);
    }
    after = rows.at(-1)?.id;
  }
  if (stuck.length === 0) return;
  const more = stuck.length > NAMED ? [`  and ${stuck.length - NAMED} more`] : [];
  const heading = `This version of ${name} cannot continue these sagas. Let the previous version finish them:`;
  throw new StartRefused([heading, ...stuck.slice(0, NAMED), ...more].join('\n'));
}
