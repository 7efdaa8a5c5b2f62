import { randomUUID } from 'node:crypto';
import type { SeededRandom } from '@tiffin/demo';
import type { Blame, Ending, SeenOrder, Units } from '../record.ts';
import { BrokenPromise, countUnits, isDecided } from '../record.ts';
import { type Caller, refusedWith } from './callers.ts';
import type { Placed } from './checkout.ts';
import { worthOf } from './dues.ts';
import type { Harness } from './harness.ts';
import { usualPayAt } from './market.ts';
import { ITEMS, LIMITED_ITEM, lineOf } from './menu.ts';
import { Ride } from './ride.ts';

const SETTLED = ['READY', 'COMPLETED', 'CANCELED'];

/** Acts on one order through the API. Each action records its 202, and waits for the result. */
export class OrderDriver {
  readonly id: string;
  readonly ride: Ride;
  readonly #harness: Harness;
  readonly #placed: Placed;
  readonly #random: SeededRandom;
  readonly #customer: Caller;
  readonly #store: Caller;
  readonly #ticketPath: string;
  #isAccepted = false;

  constructor(harness: Harness, placed: Placed, random: SeededRandom) {
    [this.#harness, this.#placed, this.#random, this.id] = [harness, placed, random, placed.order.id];
    this.#customer = harness.callers.as('customer', placed.basket.consumerId);
    this.#store = harness.callers.as('store', placed.basket.storeId);
    this.#ticketPath = `/api/tickets/${this.id}`;
    this.ride = new Ride(harness, placed.order, random);
  }

  until(holds: (order: SeenOrder) => boolean): Promise<SeenOrder> {
    return this.#harness.watch.until(this.id, holds);
  }

  async isApproved(): Promise<boolean> {
    const { order, basket } = this.#placed;
    const { state, reason } = await this.until(isDecided);
    if (basket.points && reason === 'insufficient_points') order.valid = false;
    order.approved = state === 'APPROVED';
    return order.approved;
  }

  async kitchen(...verbs: string[]): Promise<void> {
    for (const verb of verbs) await this.#store.post(`${this.#ticketPath}/${verb}`);
  }

  async accept(readyInMinutes = 10): Promise<void> {
    if (!this.#isAccepted) await this.#store.post(`${this.#ticketPath}/accept`, { readyInMinutes });
    this.#isAccepted = true;
  }

  async cook(): Promise<void> {
    await this.accept();
    await this.kitchen('start', 'ready');
  }

  async delay(readyInMinutes: number): Promise<void> {
    const { readyAt } = await this.#store.post<{ readyAt: string }>(`${this.#ticketPath}/delay`, { readyInMinutes });
    this.#placed.order.delayedTo = readyAt;
  }

  /** The cook taps twice. It does not wait for the refund, which so meets whatever comes next. */
  async remove(which: 'one' | 'all'): Promise<void> {
    const ticket = await this.#store.get<{ lines: Units[] }>(this.#ticketPath);
    const left = ticket.lines.map(({ lineId, quantity }) => ({ lineId, quantity }));
    const [lines, key] = [which === 'all' ? left : [{ ...this.#random.pick(left), quantity: 1 }], randomUUID()];
    const tap = (): Promise<unknown> => this.#store.post(`${this.#ticketPath}/remove-lines`, { lines }, key);
    await Promise.all([tap(), tap()]);
    (this.#placed.order.removals ??= []).push(lines);
  }

  /** A cancellation must stay on the tablet until the cook has seen it. */
  async acknowledge(): Promise<void> {
    const { unacknowledged } = await this.#store.get<{ unacknowledged: boolean }>(this.#ticketPath);
    if (!unacknowledged) throw new BrokenPromise(`The store is not told that the order ${this.id} is cancelled.`);
    await this.kitchen('acknowledge');
  }

  async cancel(by = this.#customer): Promise<void> {
    if (!(await by.post(`/api/orders/${this.id}/cancel`).catch(refusedWith('order_ended')))) return;
    this.#placed.order.canceled = true;
    await this.until(isDecided);
  }

  cancelAs(role: 'store' | 'operator'): Promise<void> {
    return this.cancel(role === 'store' ? this.#store : this.#harness.callers.operator);
  }

  /** Says whether the customer's cancel was granted. While the clocks are behind, a late order is on time again. */
  async cancelLate(): Promise<boolean> {
    const asking = this.#customer.post(`/api/orders/${this.id}/cancel`);
    if (await asking.catch(refusedWith('already_cooking', 'already_picked_up'))) {
      this.#placed.order.canceled = true;
      return (await this.until(isDecided)).state === 'CANCELED';
    }
    const { stage } = await this.until((order) => order.late || order.stage === 'on_the_way');
    return stage !== 'on_the_way' && this.cancelLate();
  }

  async revise(): Promise<void> {
    const line = lineOf(this.#random.pick([...ITEMS, LIMITED_ITEM]), 1 + this.#random.below(4), this.#random);
    const revising = this.#customer.post(`/api/orders/${this.id}/revise`, { lines: [line] });
    if (!(await revising.catch(refusedWith('sold_out')))) return;
    this.#placed.order.revision = line;
    await this.until(isDecided);
  }

  async untilQueued(why: 'late' | 'undelivered'): Promise<void> {
    const isListed = ({ items }: { items: SeenOrder[] }): boolean => items.some(({ id }) => id === this.id);
    await this.#harness.callers.until(`/api/order-queue?why=${why}&limit=100`, isListed);
  }

  async untilHeld(reason: string): Promise<void> {
    const path = `/api/settlement/orders/${this.id}`;
    await this.#harness.callers.until<{ holds: string[] }>(path, ({ holds }) => holds.includes(reason));
  }

  async nameFault(): Promise<Blame> {
    await this.untilHeld('awaiting_fault');
    const fault = this.#random.pick(['store', 'platform'] as const);
    await this.#harness.callers.operator.post(`/api/settlement/orders/${this.id}/fault`, { fault });
    return fault;
  }

  /** Cooks an order that never reaches its customer, and names the fault. Half of the riders get less than usual. */
  async leaveUndelivered(fault: Blame): Promise<void> {
    const { storeId, fulfilment } = this.#placed.basket;
    const isPickup = fulfilment === 'pickup';
    await this.cook();
    await (isPickup ? this.kitchen('not-collected') : this.ride.pickUp().then(() => this.ride.fail()));
    await Promise.all([this.untilQueued('undelivered'), this.untilHeld('awaiting_fault')]);
    const riderPay = isPickup ? undefined : this.#random.pick([undefined, this.#random.below(usualPayAt(storeId))]);
    await this.#harness.callers.operator.post(`/api/orders/${this.id}/resolve`, { fault, riderPay });
    const end =
      fault === 'customer'
        ? ({ stage: 'undelivered' } as const)
        : ({ stage: 'canceled', reason: 'undelivered' } as const);
    await this.endsAs({ ...end, fault, riderPay });
  }

  /** Records what the story has promised, and waits until the order and its money are at rest. */
  async endsAs(ending: Ending): Promise<void> {
    const { order } = this.#placed;
    order.ending = ending;
    const removed = countUnits(order.removals?.flat() ?? []);
    await this.until(
      (seen) =>
        isDecided(seen) &&
        countUnits(seen.removedLines) >= removed &&
        seen.refunds.every(({ state }) => state !== 'APPROVED'),
    );
    const path = `/api/settlement/orders/${this.id}`;
    await this.#harness.callers.until<{ state: string }>(path, ({ state }) => SETTLED.includes(state));
  }

  /** By a rider or, for a pickup, over the counter. */
  async deliver(): Promise<SeenOrder> {
    await this.cook();
    await (this.#placed.basket.fulfilment === 'pickup' ? this.kitchen('hand-over') : this.ride.deliver());
    return this.until(({ stage }) => stage === 'delivered');
  }

  refundAnyAmount({ total, tip, points }: SeenOrder): Promise<void> {
    const paid = total - tip + points;
    const amount = this.#random.pick([paid, 1 + this.#random.below(paid)]);
    return this.refund(amount);
  }

  refundAnyLine(order: SeenOrder): Promise<void> {
    const { lineId, quantity } = this.#random.pick(order.lines);
    const lines = [{ lineId, quantity: 1 + this.#random.below(quantity) }];
    return this.refund(worthOf(order, lines), { lines });
  }

  /** `named` is what the request says, and `amount` what it should be worth. */
  async refund(amount: number, named: object = { amount }): Promise<void> {
    const path = `/api/orders/${this.id}/refunds`;
    const { id } = await this.#customer.post<{ id: string }>(path, { reason: 'It arrived cold', ...named });
    this.#placed.order.refund = { id, amount };
    const decision = { approve: true, fault: this.#random.pick(['store', 'platform']) };
    await this.#harness.callers.operator.post(`${path}/${id}/decision`, decision);
    await this.until(({ refunds }) => refunds.every(({ state }) => state !== 'APPROVED'));
  }

  /** Waits for the capture, and gives the ID of the PaymentIntent that it charged. */
  async chargedIntent(): Promise<string> {
    const { callers, stripe } = this.#harness;
    await callers.until<{ state: string }>(`/api/payments/${this.id}`, ({ state }) => state === 'CAPTURED', 400);
    const { data } = await stripe.paymentIntents.search({ query: `metadata['orderId']:'${this.id}'`, limit: 100 });
    const intent = data.find(({ status }) => status === 'succeeded');
    if (!intent) throw new Error(`The order ${this.id} is captured, and its card is not charged.`);
    return intent.id;
  }

  /** Records that a dispute has taken the amount, and names the fault once the order shows it. */
  async bearLostDispute(amount: number): Promise<void> {
    this.#placed.order.lostInDispute = amount;
    await this.until(({ refunds }) => refunds.some(({ adopted }) => adopted));
    await this.nameFault();
  }

  /** Refunds at the processor, and waits for the order to show it. */
  async refundByHand(intentId: string, whole: boolean): Promise<void> {
    const amount = whole ? undefined : 1000 + this.#random.below(5000);
    this.#placed.order.byHand = (
      await this.#harness.stripe.refunds.create({ payment_intent: intentId, amount })
    ).amount;
    await this.until(({ refunds }) => refunds.some(({ adopted }) => adopted));
  }
}
