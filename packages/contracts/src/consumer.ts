import { command, commands } from '@tiffin/kit';
import { z } from 'zod';
import { byOrder, id, orderId } from './values.ts';

export const consumerCommands = commands('consumer', {
  VerifyConsumer: command(z.object({ orderId, consumerId: id }), byOrder, ['unknown_consumer', 'consumer_barred']),
});
