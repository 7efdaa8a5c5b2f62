import type { SeededRandom } from '@tiffin/demo';
import { type AcceptedOrder, BrokenPromise, type SeenJob } from '../record.ts';
import { refusedWith } from './callers.ts';
import type { Harness } from './harness.ts';

interface SeenDelivery {
  state: string;
  storeLate: boolean;
}

/** Acts as one order's riders. A timeout can give the job to another at any time, who then carries on. */
export class Ride {
  readonly #harness: Harness;
  readonly #order: AcceptedOrder;
  readonly #random: SeededRandom;
  readonly #path: string;
  /** Who had the job when it was last seen. */
  #riderId: string | undefined;

  constructor(harness: Harness, order: AcceptedOrder, random: SeededRandom) {
    [this.#harness, this.#order, this.#random, this.#path] = [harness, order, random, `/api/deliveries/${order.id}`];
  }

  /** Waits for one if the job has none. */
  async rider(): Promise<string> {
    this.#riderId ??= (await this.#untilHistory((jobs) => jobs.find(({ outcome }) => !outcome))).riderId;
    return this.#riderId;
  }

  async deliver(): Promise<void> {
    await this.pickUp();
    await this.complete();
  }

  async pickUp(): Promise<void> {
    await this.#byItsRider('pickup');
  }

  /** Says whether the rider got the food, which a cancel may prevent. */
  async tryPickUp(): Promise<boolean> {
    return Boolean(await this.#act(await this.rider(), 'pickup').catch(refusedWith('wrong_state')));
  }

  async isPickedUp(): Promise<boolean> {
    return (await this.#harness.callers.operator.get<SeenDelivery>(this.#path)).state === 'PICKED_UP';
  }

  async complete(): Promise<void> {
    this.#record(await this.#byItsRider('complete'), 'delivered');
  }

  async fail(): Promise<void> {
    this.#record(await this.#byItsRider('fail', { reason: 'customer_absent' }), 'failed');
  }

  async decline(): Promise<void> {
    this.#record(await this.#byItsRider('decline'), 'declined');
    this.#riderId = undefined;
  }

  /** The rider does nothing until their job is over, which must be for this reason. */
  async untilFreed(why: string): Promise<void> {
    const riderId = await this.rider();
    await this.#untilHistory((jobs) => {
      const theirs = jobs.filter((job) => job.riderId === riderId);
      return theirs.some(({ outcome }) => outcome === why) || theirs.every(({ outcome }) => outcome);
    });
    this.#record(riderId, why);
    this.#riderId = undefined;
  }

  async neverCome(): Promise<void> {
    const riderId = await this.rider();
    await this.untilFreed('timed_out');
    if (!(await this.#harness.riders.hasBeenOffline(riderId)))
      throw new BrokenPromise(`${riderId} never came for the order ${this.#order.id}, and stayed online.`);
  }

  /** If no rider was free in time, the store has none to lose. */
  async untilStoreIsLate(): Promise<void> {
    await this.#harness.callers.until<SeenDelivery>(this.#path, (it) => it.storeLate && it.state === 'WAITING');
    for (const { riderId, outcome } of await this.#untilHistory((jobs) => jobs))
      if (outcome) this.#record(riderId, 'store_late');
  }

  /** The operator gives the food to another rider, who delivers it. The old one may try to deliver it `meanwhile`. */
  async handOver({ meanwhile }: { meanwhile: boolean }): Promise<void> {
    const old = await this.rider();
    for (;;) {
      const riderId = await this.#freeRider();
      const assigning = this.#harness.callers.operator.post(`${this.#path}/assign`, { riderId });
      const [assigned, delivered] = await Promise.all([
        assigning.catch(refusedWith('rider_busy', 'rider_offline', ...(meanwhile ? ['wrong_state'] : []))),
        meanwhile && this.#act(old, 'complete'),
      ]);
      if (assigned && delivered)
        throw new BrokenPromise(`${old} both delivered the order ${this.#order.id} and handed it over.`);
      if (delivered) return this.#record(old, 'delivered');
      if (assigned) break;
    }
    this.#record(old, 'reassigned');
    if (await this.#act(old, 'complete'))
      throw new BrokenPromise(`${old} could deliver the order ${this.#order.id} after handing it over.`);
    await this.complete();
  }

  async #freeRider(): Promise<string> {
    const { items } = await this.#harness.callers.until<{ items: { id: string }[] }>(
      '/api/riders?available=true&busy=false&limit=100',
      (page) => page.items.length > 0,
    );
    return this.#random.pick(items).id;
  }

  async #byItsRider(verb: string, body?: object): Promise<string> {
    for (;;) {
      const riderId = await this.rider();
      if (await this.#act(riderId, verb, body)) return riderId;
    }
  }

  /**
   * False if the job is no longer theirs, or if the kitchen is down and its word has not come. A rider's further tries
   * have the same key, since a frozen replica may yet carry out the first.
   */
  async #act(riderId: string, verb: string, body?: object): Promise<boolean> {
    const acting = this.#harness.callers
      .as('rider', riderId)
      .post(`${this.#path}/${verb}`, body, verb + this.#order.id);
    if (await acting.catch(refusedWith('not_found', 'not_ready'))) return true;
    this.#riderId = undefined;
    return false;
  }

  async #untilHistory<Found>(find: (jobs: SeenJob[]) => Found | undefined): Promise<Found> {
    const path = `${this.#path}/assignments`;
    const { items } = await this.#harness.callers.until<{ items: SeenJob[] }>(path, (page) => find(page.items));
    return find(items) as Found;
  }

  #record(riderId: string, outcome: string): void {
    (this.#order.jobs ??= []).push({ riderId, outcome });
  }
}
