import {
  LAST_ORDER_ID,
  auditPayments,
  stripeId,
  stripeIntent,
  stripeRefund,
  type StripeIntent,
  type StripeRefund,
} from '@tiffin/contracts';
import { listForAudit, notFound, pageAfter, pageOf, pageQuery, route, unavailable } from '@tiffin/kit';
import { Stripe } from '@tiffin/stripe';
import { z } from 'zod';
import { stripe } from './processor/settings.ts';
import type { Payment } from './rules/payment.ts';
import { summaryOf } from './rules/summary.ts';

const intentOf = (intent: Stripe.PaymentIntent): StripeIntent => ({
  id: intent.id,
  created: intent.created,
  orderId: intent.metadata['orderId'] ?? null,
  held: intent.status === 'requires_capture' ? intent.amount : 0,
  captured: intent.amount_received,
});

const refundOf = ({ id, created, amount, status, payment_intent: intent }: Stripe.Refund): StripeRefund => ({
  id,
  created,
  amount,
  status: status ?? 'unknown',
  intentId: typeof intent === 'string' ? intent : (intent?.id ?? ''),
});

function asProblem(error: unknown): never {
  throw error instanceof Stripe.errors.StripeInvalidRequestError
    ? notFound('such object at Stripe')
    : unavailable('Stripe');
}

const fromStripe = { method: 'GET', roles: [], tag: 'Audit' } as const;
const query = pageQuery(stripeId);
const paging = ({ cursor, limit }: z.infer<typeof query>): Stripe.PaginationParams => ({
  starting_after: cursor,
  limit: Math.min(limit, 100),
});

export const auditRoutes = [
  listForAudit(auditPayments, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select order_id as id from payments where order_id < ${id} order by order_id desc limit ${limit}`,
    async read(db, ids) {
      const rows = await db.all<{
        payment: Payment;
      }>`select payment from payments where order_id = any(${ids}::uuid[])`;
      return rows.map(({ payment }) => ({
        id: payment.orderId,
        ...summaryOf(payment),
        captureFailed: payment.capture === 'failed',
        calling: payment.call !== undefined,
        intentIds: payment.authorizations.flatMap(({ intent }) => intent?.id ?? []),
      }));
    },
  }),
  route({
    ...fromStripe,
    path: '/api/audit/stripe-intents',
    summary: "List Stripe's PaymentIntents",
    query,
    response: pageOf(stripeIntent),
    async handle(request) {
      const { data, has_more: more } = await stripe(request)
        .paymentIntents.list(paging(request.query))
        .catch(asProblem);
      return { items: data.map(intentOf), next: more ? pageAfter(data.at(-1)?.id) : null };
    },
  }),
  route({
    ...fromStripe,
    path: '/api/audit/stripe-intents/:id',
    summary: 'Read a PaymentIntent and its refunds from Stripe',
    params: z.object({ id: stripeId }),
    response: stripeIntent.extend({ refunds: z.array(stripeRefund) }),
    async handle(request) {
      const [client, { id }] = [stripe(request), request.params];
      const [intent, refunds] = await Promise.all([
        client.paymentIntents.retrieve(id),
        client.refunds.list({ payment_intent: id, limit: 100 }).autoPagingToArray({ limit: 1000 }),
      ]).catch(asProblem);
      return { ...intentOf(intent), refunds: refunds.map(refundOf) };
    },
  }),
  route({
    ...fromStripe,
    path: '/api/audit/stripe-refunds',
    summary: "List Stripe's refunds",
    query,
    response: pageOf(stripeRefund),
    async handle(request) {
      const { data, has_more: more } = await stripe(request).refunds.list(paging(request.query)).catch(asProblem);
      return { items: data.map(refundOf), next: more ? pageAfter(data.at(-1)?.id) : null };
    },
  }),
];
