import { deliveryState, holdReason, orderState, paymentState, settlementState, ticketState } from '@tiffin/contracts';
import { namedObject, route } from '@tiffin/kit';
import { z } from 'zod';

export const filterChoices = route({
  method: 'GET',
  path: '/api/backoffice/order-filters',
  summary: 'List the states and hold reasons that orders can be filtered by',
  roles: [],
  response: namedObject('OrderFilterChoices', {
    state: z.array(orderState),
    payment: z.array(paymentState),
    cooking: z.array(ticketState),
    delivery: z.array(deliveryState),
    settlement: z.array(settlementState),
    holdReason: z.array(holdReason),
  }),
  handle: async () => ({
    state: orderState.options,
    payment: paymentState.options,
    // A row has a ticket's state only from when the store is offered it.
    cooking: ticketState.exclude(['CREATE_PENDING']).options,
    delivery: deliveryState.options,
    settlement: settlementState.options,
    holdReason: holdReason.options,
  }),
});
