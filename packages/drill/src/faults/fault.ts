import type { SeededRandom } from '@tiffin/demo';
import type { DrillStack } from '../stack/drill-stack.ts';
import type { Harness } from '../traffic/harness.ts';

export interface FaultContext {
  readonly stack: DrillStack;
  readonly harness: Harness;
  readonly random: SeededRandom;
  readonly signal: AbortSignal;
  /** Throws when the drill is stopped. */
  readonly pause: (ms: number) => Promise<void>;
  /** Plays a story beside the load, and waits a while for it. One that throws or never ends is a finding. */
  readonly play: (story: () => Promise<unknown>) => Promise<unknown>;
}

export interface FaultEffect {
  readonly target: string;
  /** How many messages the fault knows will be delivered again. */
  readonly repeated?: number;
}

/** Breaks something. Resolves as soon as it is back: restarted, thawed or left alone again. */
export type Fault = (context: FaultContext) => Promise<FaultEffect>;

/** A fault that first needs orders of its own in particular states. */
export interface PreparedFault {
  prepare(context: FaultContext): Promise<Fault>;
}
