import { randomUUID } from 'node:crypto';
import type { SeededRandom } from '@tiffin/demo';
import type { OwedStore } from '../record.ts';
import { approvedOrder } from './approved-order.ts';
import type { Basket } from './checkout.ts';
import type { Harness } from './harness.ts';
import { accountOf, openStore, setTerms } from './market.ts';
import { runPayouts } from './settlement-round.ts';

interface SeenPayout {
  id: string;
  state: string;
  waitingReason: string | null;
  transferId: string | null;
}

/** A new store with one delivered order. It has no terms, so no run pays it until a fault wants one to. */
export class UnpaidStore {
  readonly id = `store-${randomUUID().slice(0, 8)}`;
  readonly account = accountOf(this.id);
  readonly #payoutsPath = `/api/settlement/stores/${this.id}/payouts`;
  readonly #harness: Harness;
  #settlementPath = '';

  private constructor(harness: Harness) {
    this.#harness = harness;
  }

  static async open(harness: Harness, random: SeededRandom, basket?: Partial<Basket>): Promise<UnpaidStore> {
    const store = new UnpaidStore(harness);
    await openStore(harness.callers.operator, store.id);
    const order = await approvedOrder(harness, random, { ...basket, storeId: store.id });
    await order.deliver();
    await order.untilHeld('no_terms');
    store.#settlementPath = `/api/settlement/orders/${order.id}`;
    return store;
  }

  /** Gives it terms, and records what it must end up with. */
  async makePayable(): Promise<OwedStore> {
    const { callers, accepted } = this.#harness;
    await setTerms(callers.operator, this.id);
    const { net } = await callers.until<{ net: number; holds: string[] }>(
      this.#settlementPath,
      ({ holds }) => holds.length === 0,
      400,
    );
    const owed = { account: this.account, amount: net };
    accepted.owed.push(owed);
    return owed;
  }

  async untilPaid(payoutId: string): Promise<void> {
    await this.#harness.callers.until<{ items: SeenPayout[] }>(
      this.#payoutsPath,
      ({ items }) => items.some(({ id, state }) => id === payoutId && state === 'PAID'),
      1000,
    );
  }

  /** Starts runs until one of its payouts `holds`. */
  async runUntil(holds: (payout: SeenPayout) => boolean): Promise<SeenPayout> {
    for (;;) {
      await runPayouts(this.#harness);
      const payout = (await this.#harness.callers.operator.get<{ items: SeenPayout[] }>(this.#payoutsPath)).items.find(
        holds,
      );
      if (payout) return payout;
    }
  }
}
