import type { ReactNode } from 'react';
import { words } from './format.ts';

export type Tone = 'good' | 'busy' | 'warn' | 'bad' | 'plain';

const TONES: [Tone, RegExp][] = [
  ['good', /^(approved|captured|delivered|done|online|open|paid|ready|succeeded)$/i],
  ['warn', /^(awaiting_acceptance|canceling|held|hold|requested|waiting)$/i],
  ['bad', /^(declined|failed|refused|rejected|reversed|wasted)$/i],
  ['busy', /^(accepted|assigned|authorized|cooking|on_the_way|picked_up|placing|running|sent_to_store|.*pending)$/i],
];

/** A state in words. Colour only repeats what they say. */
export function Badge({ state, tone }: { state: string; tone?: Tone }): ReactNode {
  const shown = tone ?? TONES.find(([, states]) => states.test(state))?.[0] ?? 'plain';
  return <span className={`badge ${shown}`}>{words(state)}</span>;
}
