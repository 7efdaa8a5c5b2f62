import { command, commands, event, events, lookup } from '@tiffin/kit/declare';
import { z } from 'zod';
import { consumerSteps } from './choreography.ts';
import { consumerCreditSteps } from './credits.ts';
import { amount, byOrder, consumerKey, contact, id, orderId } from './values.ts';

export const consumerCommands = commands('consumer', {
  /** Checks that the consumer may order, and debits the points that the order spends. */
  VerifyConsumer: command(z.object({ orderId, consumerId: id, points: amount }), byOrder, [
    'unknown_consumer',
    'consumer_barred',
    'insufficient_points',
  ]),
  /** Undoes `VerifyConsumer`, even if that arrives later. */
  ReturnPoints: command(z.object({ orderId, consumerId: id }), byOrder),
  ...consumerCreditSteps,
});

export const consumerEvents = events('consumer', {
  ...consumerSteps,
  /** Every service removes what it holds in the consumer's own words. IDs and amounts stay. */
  ConsumerErased: event(z.object({ consumerId: id }), ({ consumerId }) => consumerKey(consumerId)),
});

/** Null once the consumer has been erased. */
export const consumerName = lookup('consumer', 'name', {
  query: z.object({ consumerId: id }),
  response: z.string().nullable(),
});

/** Null for a consumer who has no profile, or has been erased. */
export const consumerContact = lookup('consumer', 'contact', {
  query: z.object({ consumerId: id }),
  response: contact.nullable(),
});
