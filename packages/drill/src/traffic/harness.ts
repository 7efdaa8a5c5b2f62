import { connectStripe, type Stripe } from '@tiffin/stripe';
import type { Accepted } from '../record.ts';
import type { DrillStack } from '../stack/drill-stack.ts';
import { expireTicket } from '../stack/expire-ticket.ts';
import { type SandboxControl, sandboxControl } from '../stack/sandbox-control.ts';
import { Callers } from './callers.ts';
import { HeldCalls } from './held-calls.ts';
import { OrderWatch } from './order-watch.ts';
import { ReturningRiders } from './returning-riders.ts';

/** The clients, and the record of accepted requests, that all stories and faults share. */
export interface Harness {
  readonly callers: Callers;
  readonly watch: OrderWatch;
  readonly accepted: Accepted;
  readonly heldCalls: HeldCalls;
  readonly riders: ReturningRiders;
  /** Ends the store's time to accept this order. */
  readonly expireTicket: (orderId: string) => Promise<void>;
  /** A client of the sandbox. */
  readonly stripe: Stripe;
  readonly sandbox: SandboxControl;
}

export function makeHarness(stack: DrillStack, signal: AbortSignal): Harness {
  const callers = new Callers(stack, signal);
  return {
    callers,
    watch: new OrderWatch(callers),
    accepted: { orders: [], credits: [], entries: [], runs: [], byBank: [], owed: [], stories: [] },
    heldCalls: new HeldCalls(callers),
    riders: new ReturningRiders(callers),
    expireTicket: (orderId) => expireTicket(stack, orderId, signal),
    sandbox: sandboxControl(stack, signal),
    stripe: connectStripe({
      TIFFIN_STRIPE_URL: stack.part('sandbox').url,
      TIFFIN_STRIPE_KEY: stack.file.stripeKey ?? '',
    }),
  };
}
