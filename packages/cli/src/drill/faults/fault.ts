import type { Dice } from '../../demo/dice.ts';
import type { DrillStack } from '../drill-stack.ts';

export interface Scene {
  readonly stack: DrillStack;
  readonly dice: Dice;
  readonly signal: AbortSignal;
  /** Throws when the drill is stopped. */
  readonly pause: (ms: number) => Promise<void>;
}

export interface Hit {
  readonly target: string;
  /** How many messages it knows will be delivered again. */
  readonly repeated?: number;
}

/** Breaks something. Resolves as soon as it is back: restarted, thawed or left alone again. */
export type Fault = (scene: Scene) => Promise<Hit>;
