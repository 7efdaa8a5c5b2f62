import { setting } from '@tiffin/kit';
import { z } from 'zod';

export const streamLimits = setting(
  {
    /** @setting Ticket streams open in one replica of the kitchen. */
    TIFFIN_TICKET_STREAMS: z.coerce.number().int().min(1).default(5000),
    /** @setting How many of those one store may have. */
    TIFFIN_TICKET_STREAMS_PER_STORE: z.coerce.number().int().min(1).default(20),
  },
  (values) => ({ inAll: values.TIFFIN_TICKET_STREAMS, perOwner: values.TIFFIN_TICKET_STREAMS_PER_STORE }),
);
