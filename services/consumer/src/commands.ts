import { consumerCommands } from '@tiffin/contracts';
import { serve } from '@tiffin/kit';
import { findConsumer } from './consumer-table.ts';
import { whyNotAllowedToOrder } from './consumer.ts';

export const commands = serve(consumerCommands, {
  async VerifyConsumer(tx, { consumerId }) {
    const refuse = whyNotAllowedToOrder(await findConsumer(tx, consumerId));
    return refuse && { refuse };
  },
});
