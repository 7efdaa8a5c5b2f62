import { amount, id, instant, orderId } from '@tiffin/contracts';
import { z } from 'zod';

/** What a mail that waits to be sent is about. Whom it is for, and their names, are asked for when it is sent. */
export const newsSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('acceptance'), orderId, readyAt: instant }),
  z.object({ kind: z.literal('cancellation'), orderId, reason: z.string().nullable() }),
  z.object({ kind: z.literal('refund'), orderId, refundId: z.guid(), card: amount, points: amount }),
  z.object({ kind: z.literal('receipt'), orderId, at: instant }),
  z.object({
    kind: z.literal('payout'),
    payoutId: z.guid(),
    storeId: id,
    state: z.enum(['PAID', 'FAILED', 'REVERSED']),
    amount,
    reversed: amount,
  }),
]);

export type News = z.infer<typeof newsSchema>;
export type PayoutNews = Extract<News, { kind: 'payout' }>;
export type OrderNews = Exclude<News, PayoutNews>;

/** The same for every event that tells this news. */
export function occasionOf(news: News): string {
  if (news.kind === 'payout') return `payout.${news.payoutId}.${news.state}.${news.reversed}`;
  return `${news.kind}.${news.orderId}${news.kind === 'refund' ? `.${news.refundId}` : ''}`;
}
