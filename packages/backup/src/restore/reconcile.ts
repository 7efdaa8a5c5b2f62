// Takes in what the processor did after the moment that the databases were restored to.
import { setTimeout as delay } from 'node:timers/promises';
import { type AuditReport, capturedBy, joinSome, type Payment, repairs, runAudit } from '@tiffin/audit';
import type { ApiClient } from '@tiffin/client';
import { auditPayments, type StripeRefund } from '@tiffin/contracts';

/** How long to wait for payment's calls. Those that take longer are stored, and go on whenever it runs. */
const CALLS_PATIENCE_MS = 120_000;
const MAX_AUDITS = 4;
const OPEN_STATES = ['PENDING', 'AUTHORIZED', 'REFUND_PENDING'];

export interface Reconciled extends AuditReport {
  /** Orders that their stores accepted, and were charged for, without the databases knowing. */
  acceptedSince: string[];
  /** Such orders that have since been canceled and refunded, though their food may have gone out. */
  acceptedAndCanceled: string[];
  refundsSince: OrderRefund[];
  /** Charges whose orders the databases lack, as settlement's exceptions have them. */
  lostCharges: LostCharge[];
}

interface LostCharge {
  id: string;
  amount: number;
}

interface OrderRefund {
  orderId: string;
  id: string;
  amount: number;
}

const read = async (operator: ApiClient, ids: string[]): Promise<Payment[]> =>
  (await joinSome(operator, { payment: auditPayments }, ids)).flatMap(({ payment }) => payment ?? []);

async function reconcilePayments(operator: ApiClient, ids: string[]): Promise<void> {
  for (const id of ids) await operator.post(`/api/payments/${id}/reconcile`);
  const deadline = performance.now() + CALLS_PATIENCE_MS;
  for (let left = ids; left.length > 0 && performance.now() < deadline; await delay(250)) {
    left = (await read(operator, left)).filter(({ calling }) => calling).map(({ id }) => id);
  }
}

async function refundsSince(operator: ApiClient, moment: Date): Promise<OrderRefund[]> {
  const refunds: OrderRefund[] = [];
  for await (const { id, created, amount, intentId } of operator.items<StripeRefund>('/api/audit/stripe-refunds')) {
    if (created < Math.floor(moment.getTime() / 1000)) break;
    const intent = intentId
      ? await operator.get<{ orderId: string | null }>(`/api/audit/stripe-intents/${intentId}`)
      : null;
    if (intent?.orderId) refunds.push({ orderId: intent.orderId, id, amount });
  }
  return refunds;
}

async function paymentsWhere(operator: ApiClient, holds: (payment: Payment) => boolean): Promise<Payment[]> {
  const found: Payment[] = [];
  for await (const payment of operator.items<Payment>(auditPayments.path)) if (holds(payment)) found.push(payment);
  return found;
}

const idsOf = (payments: Payment[]): string[] => payments.map(({ id }) => id);

/** Has settlement import Stripe's balance transactions. Like payment's calls, one that takes long goes on later. */
async function reconcileBooks(operator: ApiClient): Promise<void> {
  const path = '/api/settlement/reconciliation';
  await operator.post(path);
  const deadline = performance.now() + CALLS_PATIENCE_MS;
  while ((await operator.get<{ running: boolean }>(path)).running && performance.now() < deadline) await delay(250);
}

async function lostCharges(operator: ApiClient): Promise<LostCharge[]> {
  const charges: LostCharge[] = [];
  for await (const { kind, id, amount } of operator.items<LostCharge & { kind: string }>('/api/settlement/exceptions'))
    if (kind === 'unknown_order') charges.push({ id, amount });
  return charges;
}

async function changesSince(operator: ApiClient, moment?: Date): Promise<Omit<Reconciled, keyof AuditReport>> {
  const refunds = moment ? await refundsSince(operator, moment) : [];
  const charged = await paymentsWhere(operator, (payment) => capturedBy(payment) > 0 && !payment.capture);
  const isRecent = ({ id }: Payment): boolean => !moment || refunds.some(({ orderId }) => orderId === id);
  return {
    acceptedSince: idsOf(charged.filter(({ released }) => !released)),
    acceptedAndCanceled: idsOf(charged.filter((payment) => payment.released && isRecent(payment))),
    refundsSince: refunds,
    lostCharges: await lostCharges(operator),
  };
}

/**
 * Reconciling only has payment and settlement read the processor again, so it is safe at any time. What cannot be
 * adopted is left as a finding.
 */
export async function reconcile(operator: ApiClient, moment?: Date): Promise<Reconciled> {
  // The audit passes over work that is under way, so the payments that are open go first.
  let due = idsOf(await paymentsWhere(operator, ({ state, calling }) => calling || OPEN_STATES.includes(state)));
  const repaired = new Set<string>();
  for (let audits = 1, inFlight = Infinity; ; audits++) {
    await reconcilePayments(operator, due);
    if (audits === 1) await reconcileBooks(operator);
    const report = await runAudit(operator);
    const repairable = report.findings.filter(({ subject, repair }) => repair === repairs.reconcile(subject));
    due = [...new Set(repairable.map(({ subject }) => subject))].filter((id) => !repaired.has(id));
    for (const id of due) repaired.add(id);
    const isDraining = report.inFlight > 0 && report.inFlight < inFlight;
    inFlight = report.inFlight;
    if (audits < MAX_AUDITS && (due.length > 0 || isDraining)) continue;
    return { ...report, ...(await changesSince(operator, moment)) };
  }
}
