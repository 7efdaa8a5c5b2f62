import {
  LAST_ORDER_ID,
  auditPayments,
  auditSharedCustomers,
  stripeDispute,
  stripeId,
  stripeIntent,
  stripeRefund,
  type StripeDispute,
  type StripeIntent,
  type StripeRefund,
} from '@tiffin/contracts';
import {
  PENDING_CALLS,
  PENDING_TIMERS,
  listForAudit,
  notFound,
  pageAfter,
  pageOf,
  pageQuery,
  route,
  unavailable,
  type Route,
} from '@tiffin/kit';
import { Stripe, fromStripeAmount, idOf } from '@tiffin/stripe';
import { z } from 'zod';
import { stripe } from './processor/settings.ts';
import type { Payment } from './payments/payment.ts';
import { summaryOf } from './payments/summary.ts';

const intentOf = (intent: Stripe.PaymentIntent): StripeIntent => ({
  id: intent.id,
  created: intent.created,
  orderId: intent.metadata['orderId'] ?? null,
  amount: fromStripeAmount(intent.amount, intent.currency),
  held: intent.status === 'requires_capture' ? fromStripeAmount(intent.amount, intent.currency) : 0,
  captured: fromStripeAmount(intent.amount_received, intent.currency),
});

/** A balance in another currency shows only which way the amount went. */
const disputeOf = ({ id, created, status, reason, amount, currency, ...dispute }: Stripe.Dispute): StripeDispute => ({
  id,
  created,
  intentId: idOf(dispute.payment_intent) ?? '',
  status,
  reason,
  amount: fromStripeAmount(amount, currency),
  dueBy: dispute.evidence_details.due_by,
  moves: dispute.balance_transactions.map((move) =>
    fromStripeAmount(move.currency === currency ? move.amount : Math.sign(move.amount) * amount, currency),
  ),
});

const refundOf = ({ id, created, amount, currency, status, payment_intent: intent }: Stripe.Refund): StripeRefund => ({
  id,
  created,
  amount: fromStripeAmount(amount, currency),
  status: status ?? 'unknown',
  intentId: idOf(intent) ?? '',
});

function asProblem(error: unknown): never {
  throw error instanceof Stripe.errors.StripeInvalidRequestError
    ? notFound('such object at Stripe')
    : unavailable('Stripe');
}

const fromStripe = { method: 'GET', roles: [], tag: 'Audit' } as const;

/** A route that gives one of Stripe's lists, a page at a time. */
function stripeList<Found extends { id: string }, Item>(list: {
  path: string;
  summary: string;
  item: z.ZodType<Item>;
  read: (client: Stripe, paging: Stripe.PaginationParams) => Promise<Stripe.ApiList<Found>>;
  itemOf: (found: Found) => Item;
}): Route {
  return route({
    ...fromStripe,
    path: list.path,
    summary: list.summary,
    query: pageQuery(stripeId),
    response: pageOf(list.item),
    async handle(request) {
      const paging = { starting_after: request.query.cursor, limit: Math.min(request.query.limit, 100) };
      const { data, has_more: more } = await list.read(stripe.patientClient(request), paging).catch(asProblem);
      return { items: data.map(list.itemOf), next: more ? pageAfter(data.at(-1)?.id) : null };
    },
  });
}

type Row = Pick<z.infer<typeof auditPayments.item>, 'id' | 'calling' | 'willRecheck' | 'disputeRows'> & {
  payment: Payment;
};

export const auditRoutes = [
  listForAudit(auditPayments, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select order_id as id from payments where order_id < ${id} order by order_id desc limit ${limit}`,
    // Not read through `storedPayment`: the audit must be shown a wrong value, so that it can name the order.
    async read(db, ids) {
      const rows = await db.all<Row>`
        select order_id as id, payment,
               exists (select from ${PENDING_CALLS} where key = order_id::text) as calling,
               exists (select from ${PENDING_TIMERS} where id = order_id::text) as will_recheck,
               array(select json_build_object('id', id, 'orderId', order_id, 'stage', stage, 'amount', amount,
                                              'withdrawn', withdrawn, 'status', status, 'reason', reason, 'dueBy', due_by)
                     from disputes where id = any(array(select jsonb_array_elements(payment -> 'disputes') ->> 'id'))
                     order by id) as dispute_rows
        from payments where order_id = any(${ids}::uuid[])`;
      return rows.map(({ payment, ...row }) => ({
        ...payment,
        ...row,
        state: summaryOf(payment).state,
        awaitsCall: payment.call !== undefined,
      }));
    },
  }),
  listForAudit(auditSharedCustomers, {
    idsAfter: (db, id = '', limit) => db.all`
      select id from (select consumer_id as id, count(*) over (partition by processor_id) as owners from customers) as it
      where owners > 1 and id > ${id} order by id limit ${limit}`,
    read: (db, ids) => db.all`
      select consumer_id as id, processor_id from customers as it
      where consumer_id = any(${ids})
        and exists (select from customers where processor_id = it.processor_id and consumer_id <> it.consumer_id)`,
  }),
  stripeList({
    path: '/api/audit/stripe-intents',
    summary: "List Stripe's PaymentIntents",
    item: stripeIntent,
    read: (client, paging) => client.paymentIntents.list(paging),
    itemOf: intentOf,
  }),
  route({
    ...fromStripe,
    path: '/api/audit/stripe-intents/:id',
    summary: 'Read a PaymentIntent, with its refunds and disputes, from Stripe',
    params: z.object({ id: stripeId }),
    response: stripeIntent.extend({ refunds: z.array(stripeRefund), disputes: z.array(stripeDispute) }),
    async handle(request) {
      const [client, { id }] = [stripe.patientClient(request), request.params];
      const [intent, refunds, disputes] = await Promise.all([
        client.paymentIntents.retrieve(id),
        client.refunds.list({ payment_intent: id, limit: 100 }).autoPagingToArray({ limit: 1000 }),
        client.disputes.list({ payment_intent: id, limit: 100 }).autoPagingToArray({ limit: 1000 }),
      ]).catch(asProblem);
      return { ...intentOf(intent), refunds: refunds.map(refundOf), disputes: disputes.map(disputeOf) };
    },
  }),
  stripeList({
    path: '/api/audit/stripe-refunds',
    summary: "List Stripe's refunds",
    item: stripeRefund,
    read: (client, paging) => client.refunds.list(paging),
    itemOf: refundOf,
  }),
  stripeList({
    path: '/api/audit/stripe-disputes',
    summary: "List Stripe's disputes",
    item: stripeDispute,
    read: (client, paging) => client.disputes.list(paging),
    itemOf: disputeOf,
  }),
];
