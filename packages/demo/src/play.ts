import type { ApiClient } from '@tiffin/client';
import { waitUntil } from '@tiffin/system';
import type { DemoCallers } from './callers.ts';
import type { OpenStore } from './open-stores.ts';
import type { SeededRandom } from './seeded-random.ts';
import { unless } from './unless.ts';

export interface Script {
  readonly random: SeededRandom;
  readonly store: OpenStore;
  /** Called with each step that the API has accepted. */
  readonly onStep: (step: string) => void;
}

interface Units {
  lineId: string;
  quantity: number;
}

export interface PlayedOrder {
  id: string;
  state: string;
  stage: string;
  reason: string | null;
  fulfilment: string;
  lines: Units[];
  removedLines: Units[];
  undelivered: { reason: string; resolution?: { fault: string } } | null;
  tip: number;
  total: number;
  refunds: { id: string; state: string }[];
}

export const hasEnded = ({ stage }: PlayedOrder): boolean => stage === 'rejected' || stage === 'canceled';

/** Plays one order's customer, store, rider and operator through the public API. */
export class Play {
  readonly #callers: DemoCallers;
  readonly #script: Script;
  readonly #customer: ApiClient;
  readonly #id: string;

  constructor(callers: DemoCallers, script: Script, customer: ApiClient, id: string) {
    [this.#callers, this.#script, this.#customer, this.#id] = [callers, script, customer, id];
  }

  until(what: string, holds: (order: PlayedOrder) => boolean): Promise<PlayedOrder> {
    return waitUntil(
      `order ${this.#id} to be ${what}`,
      async () => {
        const order = await this.#customer.get<PlayedOrder>(`/api/orders/${this.#id}`);
        return (holds(order) || hasEnded(order)) && order;
      },
      { intervalMs: 250 },
    );
  }

  untilDecided(): Promise<PlayedOrder> {
    return this.until('decided', ({ state }) => state === 'APPROVED');
  }

  async #post<Answer>(client: ApiClient, step: string, path: string, body?: object): Promise<Answer> {
    const answer = await client.post<Answer>(path, body);
    this.#script.onStep(step);
    return answer;
  }

  get #store(): Promise<ApiClient> {
    return this.#callers.as('store', this.#script.store.id);
  }

  async kitchen(verb: string, body?: object): Promise<void> {
    await this.#post(await this.#store, verb, `/api/tickets/${this.#id}/${verb}`, body);
  }

  async remove(lines: Units[]): Promise<PlayedOrder> {
    await this.kitchen('remove-lines', { lines: lines.map(({ lineId, quantity }) => ({ lineId, quantity })) });
    return this.until(
      'refunded for what was removed',
      ({ state, removedLines, refunds }) =>
        state === 'APPROVED' && removedLines.length > 0 && refunds.every((refund) => refund.state !== 'APPROVED'),
    );
  }

  /** A cancellation would stay on the store's tablet. An order that was cancelled at its checkout may have no ticket. */
  async acknowledge(): Promise<void> {
    const reading = (await this.#store).get<{ unacknowledged: boolean }>(`/api/tickets/${this.#id}`);
    if ((await unless([404], reading))?.unacknowledged) await this.kitchen('acknowledge');
  }

  async cancel(by: 'customer' | 'store' | 'operator' = 'customer'): Promise<PlayedOrder> {
    const callers = { customer: this.#customer, store: await this.#store, operator: await this.#callers.operator };
    await this.#post(callers[by], 'cancel', `/api/orders/${this.#id}/cancel`);
    return this.untilDecided();
  }

  async revise(order: PlayedOrder): Promise<PlayedOrder> {
    const { random } = this.#script;
    const { lineId, quantity } = random.pick(order.lines);
    const lines = [{ lineId, quantity: quantity + 1 + random.below(2) }];
    // If the dish has sold out, the order goes on as it was.
    await unless([409], this.#post(this.#customer, 'revise', `/api/orders/${this.#id}/revise`, { lines }));
    return this.untilDecided();
  }

  async decideFault(): Promise<void> {
    const operator = await this.#callers.operator;
    const path = `/api/settlement/orders/${this.#id}`;
    await waitUntil(
      `settlement to hold ${this.#id}`,
      async () => (await operator.get<{ state: string }>(path)).state === 'HOLD',
      { intervalMs: 250 },
    );
    await this.#post(operator, 'fault', `${path}/fault`, { fault: this.#script.random.pick(['store', 'platform']) });
  }

  /** Acts as the job's rider, and if the job moves meanwhile, as its next. */
  async ride(verb: string, body?: object): Promise<void> {
    const path = `/api/deliveries/${this.#id}`;
    const riderId = await waitUntil(
      `a rider for ${this.#id}`,
      async () => {
        const delivery = await (await this.#callers.operator).get<{ state: string; riderId: string | null }>(path);
        if (delivery.state === 'WAITING') await this.#callers.addRider();
        return delivery.riderId ?? false;
      },
      { intervalMs: 250 },
    );
    const rider = await this.#callers.as('rider', riderId);
    if (!(await unless([404], this.#post(rider, verb, `${path}/${verb}`, body)))) await this.ride(verb, body);
  }

  /** Dispatch may give the free rider another job first. */
  async sendAnotherRider(): Promise<void> {
    const path = `/api/deliveries/${this.#id}/assign`;
    await waitUntil(
      `a rider to take ${this.#id} over`,
      async () =>
        this.#post(await this.#callers.operator, 'assign', path, { riderId: await this.#callers.freeRider() }),
      { intervalMs: 250 },
    );
  }

  async resolve(fault: string): Promise<PlayedOrder> {
    await this.until('undelivered', ({ stage }) => stage === 'undelivered');
    await this.#post(await this.#callers.operator, 'resolve', `/api/orders/${this.#id}/resolve`, { fault });
    return this.untilDecided();
  }

  async refund({ total, tip, lines }: PlayedOrder): Promise<PlayedOrder> {
    const { random } = this.#script;
    const path = `/api/orders/${this.#id}/refunds`;
    const what = random.pick([
      {},
      { amount: 1 + random.below(total - tip) },
      { lines: [{ lineId: random.pick(lines).lineId, quantity: 1 }] },
    ]);
    const { id } = await this.#post<{ id: string }>(this.#customer, 'refund', path, {
      reason: 'It arrived cold',
      ...what,
    });
    const decision = { approve: true, fault: random.pick(['store', 'platform']) };
    await this.#post(await this.#callers.operator, 'grant refund', `${path}/${id}/decision`, decision);
    return this.until('refunded', ({ refunds }) => refunds.every(({ state }) => state !== 'APPROVED'));
  }
}
