/** The orders being placed, across all replicas. Those that wait for a person or are past the timeout are left out. */
export interface Backlog {
  readonly inFlight: number;
  /** Those of them that have used half of the step timeout. */
  readonly late: number;
  /** Orders decided within the last `paceWindow`, other than by a timeout. */
  readonly decided: number;
}

/** So many orders never close checkout, however old: they may be dead letters, or wait out a short outage. */
export const A_FEW = 100;
/** The pace that is assumed while there is too little work to measure one. */
const ASSUMED_PER_SECOND = 25;

export const paceWindow = (stepTimeoutMs: number): number => stepTimeoutMs / 4;

/** How many orders may be in flight, whatever the pace. */
export const leastRoom = (stepTimeoutMs: number): number =>
  Math.max(2 * A_FEW, (ASSUMED_PER_SECOND * stepTimeoutMs) / 1000);

/** How many more orders can be expected to end in time. */
export function roomFor({ inFlight, late, decided }: Backlog, stepTimeoutMs: number): number {
  if (late > A_FEW) return 0;
  return Math.max(leastRoom(stepTimeoutMs), decided) - inFlight;
}
