/** The orders being placed, across all replicas. Those that wait for a person or are past the timeout are left out. */
export interface Backlog {
  readonly inFlight: number;
  /** The orders in flight that have used half of the step timeout. */
  readonly late: number;
  /** Orders decided within the last `rateWindow`, other than by a timeout. */
  readonly decided: number;
  /** The orders in flight that are older than `queueWindow`, and those approved within it. */
  readonly queued: number;
  readonly approvedLately: number;
}

/** Up to this many orders never close checkout, however old they are: they may be dead letters, or wait out a short outage. */
export const TOLERATED_ORDERS = 100;
/** Orders that need no card are approved in the processor's outage too. */
const STRAY_APPROVALS = 20;
/** The rate of decisions that is assumed while there is too little work to measure one. Stripe allows 25. */
const ASSUMED_PER_SECOND = 20;

export const rateWindow = (stepTimeoutMs: number): number => stepTimeoutMs / 4;
export const queueWindow = (stepTimeoutMs: number): number => stepTimeoutMs / 8;

/** How many orders may be in flight, whatever the measured rate. */
export const minimumCapacity = (stepTimeoutMs: number): number =>
  Math.max(2 * TOLERATED_ORDERS, (ASSUMED_PER_SECOND * stepTimeoutMs) / 1000);

/** How many more orders can be expected to end in time. */
export function spareCapacity(
  { inFlight, late, decided, queued, approvedLately }: Backlog,
  stepTimeoutMs: number,
): number {
  if (late > TOLERATED_ORDERS) return 0;
  // A queue that moves shows the true pace, as under the processor's limit. One that stands may be a short outage.
  if (queued > TOLERATED_ORDERS && approvedLately > STRAY_APPROVALS)
    return Math.max(2 * TOLERATED_ORDERS, 3 * approvedLately) - inFlight;
  return Math.max(minimumCapacity(stepTimeoutMs), decided) - inFlight;
}
