import type { SeededRandom } from '@tiffin/demo';
import type { Stripe } from '@tiffin/stripe';
import type { Harness } from './harness.ts';
import type { OrderDriver } from './order-driver.ts';
import { onceApproved, type Story } from './story.ts';

type Verdict = 'win' | 'lose';

/** The steps of one dispute. The bank takes `open` and `close`, and the step after each waits for Tiffin to follow. */
interface Dispute {
  open(): Promise<void>;
  untilShown(): Promise<unknown>;
  close(): Promise<unknown>;
  untilSettled(): Promise<void>;
}

/** Delivers the order, and gives a dispute of its whole charge or of a part. */
export async function prepareDispute(
  { sandbox }: Harness,
  order: OrderDriver,
  verdict: Verdict,
  random: SeededRandom,
): Promise<Dispute> {
  const { total } = await order.deliver();
  const intentId = await order.chargedIntent();
  const amount = random.pick([total, 1 + random.below(total)]);
  let id = '';
  return {
    async open() {
      const form = new URLSearchParams({ amount: String(amount) });
      ({ id } = await sandbox<Stripe.Dispute>(`payment_intents/${intentId}/dispute`, form));
    },
    untilShown: () => order.until(({ disputed }) => disputed === true),
    close: () => sandbox(`disputes/${id}/${verdict}`),
    async untilSettled() {
      await order.until(({ disputed }) => !disputed);
      if (verdict === 'lose') await order.bearLostDispute(amount);
      await order.endsAs({ stage: 'delivered' });
    },
  };
}

export const disputed =
  (verdict: Verdict): Story =>
  (harness, random) =>
    onceApproved(async (order) => {
      const dispute = await prepareDispute(harness, order, verdict, random);
      await dispute.open();
      await dispute.untilShown();
      await dispute.close();
      await dispute.untilSettled();
    })(harness, random);
