// The JSON columns of kit.sagas.
import { z } from 'zod';
import { View } from '../database/queries.ts';
import { storedJson } from '../database/stored-json.ts';
import { actionSchema, type Action } from './reply.ts';
import type { SagaState } from './transition.ts';

/** Short, since it is rewritten at every step. The times are milliseconds after the saga's start. */
export type HistoryEntry = [step: string, action: Action, sent: number, answered?: number, refusal?: string];

export const storedHistory = storedJson<HistoryEntry[]>(
  'saga history',
  z.array(z.tuple([z.string(), actionSchema, z.number(), z.number().optional(), z.string().optional()])),
);

const steps = z.array(z.string()).readonly();

const storedState = storedJson(
  'saga state',
  z.object({
    phase: z.enum(['running', 'aborting', 'undoing', 'completed', 'compensated']),
    /** Steps that were sent together are a list, so that release 0.1.0 leaves their replies to a newer replica. */
    step: z.union([z.string(), z.tuple([z.string()], z.string())]),
    done: steps,
    undoing: steps,
    failure: z.object({ step: z.string(), reason: z.string() }).optional(),
    /** The latest result of a step, under the key that every release reads. */
    learnt: z.unknown().optional(),
    wakeAt: z.number().optional(),
    extension: z.object({ ms: z.number(), reason: z.string() }).optional(),
  }),
);

export function readState(stored: unknown, sagaId: string): SagaState {
  const { phase, step: sent, done, undoing, failure, learnt, wakeAt, extension } = storedState.read(stored, sagaId);
  const [step, beside] = typeof sent === 'string' ? [sent] : [sent[0], sent.slice(1)];
  return { phase, step, beside, done, undoing, failure, lastResult: learnt, wakeAt, extension };
}

export function writeState({
  phase,
  step,
  beside,
  done,
  undoing,
  failure,
  lastResult,
  wakeAt,
  extension,
}: SagaState): string {
  const sent: string | [string, ...string[]] = beside ? [step, ...beside] : step;
  return storedState.write({ phase, step: sent, done, undoing, failure, learnt: lastResult, wakeAt, extension });
}

/** In a select from kit.sagas: the first step that the saga is waiting for. */
export const AWAITED_STEP = new View(`(
  select awaited from jsonb_array_elements_text('[]' || (state -> 'step')::jsonb) as awaited
  order by (state -> 'undoing')::jsonb ? awaited desc, (state -> 'done')::jsonb ? awaited limit 1)`);
