import { kitchenEvents, orderEvents, settlementEvents } from '@tiffin/contracts';
import { ignore, subscribe } from '@tiffin/kit';
import { mailAcceptance, mailCancellation, mailPayout, mailReceipt, mailRefund } from './mail/occasions.ts';
import { announce, announceRevision } from './webhooks/announce.ts';

export const subscriptions = [
  subscribe(
    kitchenEvents,
    {
      TicketOffered: announce('ticket.offered'),
      async TicketAccepted(tx, ticket) {
        await announce('ticket.accepted')(tx, ticket);
        await mailAcceptance(tx, ticket);
      },
      TicketDelayed: announce('ticket.delayed'),
      TicketLinesRemoved: announce('ticket.lines_removed'),
      TicketStarted: announce('ticket.started'),
      TicketReady: announce('ticket.ready'),
      TicketHandedOver: announce('ticket.handed_over'),
      TicketNotCollected: announce('ticket.not_collected'),
      TicketCanceled: announce('ticket.canceled'),
      ...ignore(
        'a store first hears of a ticket when it is offered',
        'TicketCreated',
        'TicketRefused',
        'TicketConfirmed',
        'TicketRejected',
      ),
      ...ignore('the store made the change itself', 'StoreChanged', 'MenuChanged'),
    },
    ignore('a webhook passes it on as it is', 'state', 'cause'),
  ),
  subscribe(
    orderEvents,
    {
      OrderRevised: announceRevision,
      OrderCanceled: mailCancellation,
      OrderDelivered: mailReceipt,
      RefundSucceeded: mailRefund,
      ...ignore(
        'the customer sees how checkout ends',
        'OrderPlaced',
        'OrderApproved',
        'OrderRejected',
        'OrderCreated',
        'OrderAbortRequested',
        'OrderCreationFailed',
      ),
      ...ignore(
        'whoever asked sees the answer',
        'OrderRevisionRequested',
        'OrderRevisionRefused',
        'OrderCancelRequested',
        'OrderCancelRefused',
        'RefundRequested',
        'RefundDenied',
      ),
      ...ignore(
        'the refund or the cancellation that may follow is mailed',
        'OrderLinesRemoved',
        'OrderUndelivered',
        'OrderResolved',
        'RefundApproved',
        'RefundAdopted',
      ),
      ...ignore('an operator takes it up', 'RefundFailed', 'DisputeOpened', 'DisputeClosed'),
      ...ignore('nothing has happened', 'OrderRepublished'),
    },
    ignore(
      "the event's type says what happened",
      'state',
      'price.kind',
      'refunds.state',
      'refunds.fault',
      'undelivered.resolution.fault',
    ),
  ),
  subscribe(
    settlementEvents,
    { PayoutChanged: mailPayout, ...ignore("a store's statement has each order", 'SettlementChanged') },
    { state: ['PENDING', 'PAID', 'FAILED', 'REVERSED'] },
  ),
];
