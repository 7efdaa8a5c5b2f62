import { amount, cardAction, orderId, paymentState } from '@tiffin/contracts';
import { actsFor, answers, notFound, route } from '@tiffin/kit';
import { z } from 'zod';
import { cardActionOf, summaryOf } from '../rules/summary.ts';
import { findPayment } from './payment-table.ts';

export const paymentRoutes = [
  route({
    method: 'GET',
    path: '/api/payments/:orderId',
    summary: "Read an order's payment",
    roles: ['customer'],
    params: z.object({ orderId }),
    response: z.object({ orderId, state: paymentState, authorized: amount, captured: amount, refunded: amount }),
    async handle({ db, caller, params }) {
      const payment = await findPayment(db, params.orderId);
      if (!payment || !actsFor(caller, 'customer', payment.consumerId)) {
        throw notFound(`payment for the order ${params.orderId}`);
      }
      return { orderId: payment.orderId, ...summaryOf(payment) };
    },
  }),

  answers(cardAction, ['order'], async (db, query) => {
    const payment = await findPayment(db, query.orderId);
    return payment ? cardActionOf(payment) : null;
  }),
];
