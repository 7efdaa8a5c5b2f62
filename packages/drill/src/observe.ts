import type { ApiClient } from '@tiffin/client';
import type { Stripe } from '@tiffin/stripe';
import type { Accepted, SeenJob, SeenOrder } from './record.ts';

interface SeenCredit {
  id: string;
  state: string;
  mechanism: string;
  reason: string;
}

export interface Card {
  /** Held or captured. */
  taken: number;
  refunded: number;
}

export interface Leg {
  account: string;
  ownerId: string | null;
  amount: number;
}

interface SeenEntry {
  orderId: string | null;
  payoutId: string | null;
  /** Of an entry made by hand. */
  reason: string | null;
  legs: Leg[];
}

/** What the system and the card processor have at the end. */
export interface Observed {
  readonly orders: SeenOrder[];
  readonly credits: SeenCredit[];
  readonly runs: { id: string; state: string }[];
  /** By order. */
  readonly cards: ReadonlyMap<string, Card>;
  /** By order, for those whose story had a rider. Oldest first. */
  readonly jobs: ReadonlyMap<string, SeenJob[]>;
  /** By order. A credit is negative. */
  readonly legs: ReadonlyMap<string, Leg[]>;
  readonly entries: SeenEntry[];
  /** The trial balance's. A credit is negative. */
  readonly accounts: { account: string; balance: number }[];
  readonly exceptions: { id: string; kind: string; amount: number }[];
  /** The sandbox's, available and pending. */
  readonly balance: number;
  readonly transfers: Pick<Stripe.Transfer, 'id' | 'amount' | 'amount_reversed' | 'destination' | 'transfer_group'>[];
}

async function readProcessor(stripe: Stripe): Promise<Pick<Observed, 'cards' | 'transfers' | 'balance'>> {
  const cards = new Map<string, Card>();
  const cardOfIntent = new Map<unknown, Card>();
  for await (const intent of stripe.paymentIntents.list({ limit: 100 })) {
    const orderId = intent.metadata['orderId'] ?? '';
    const card = cards.get(orderId) ?? { taken: 0, refunded: 0 };
    card.taken += intent.amount_capturable + intent.amount_received;
    cards.set(orderId, card);
    cardOfIntent.set(intent.id, card);
  }
  for await (const refund of stripe.refunds.list({ limit: 100 })) {
    const card = cardOfIntent.get(refund.payment_intent);
    if (card && refund.status !== 'failed') card.refunded += refund.amount;
  }
  const transfers: Stripe.Transfer[] = [];
  for await (const transfer of stripe.transfers.list({ limit: 100 })) transfers.push(transfer);
  const { available, pending } = await stripe.balance.retrieve();
  return { cards, transfers, balance: [...available, ...pending].reduce((sum, { amount }) => sum + amount, 0) };
}

async function all<Item>(operator: ApiClient, path: string): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of operator.items<Item>(path)) items.push(item);
  return items;
}

async function readJobs(operator: ApiClient, { orders }: Accepted): Promise<Observed['jobs']> {
  const jobs = new Map<string, SeenJob[]>();
  for (const { id } of orders.filter((order) => order.jobs))
    jobs.set(id, (await operator.get<{ items: SeenJob[] }>(`/api/deliveries/${id}/assignments`)).items);
  return jobs;
}

function legsByOrder(entries: SeenEntry[]): Observed['legs'] {
  const byOrder = new Map<string, Leg[]>();
  for (const { orderId, legs } of entries)
    if (orderId) byOrder.set(orderId, [...(byOrder.get(orderId) ?? []), ...legs]);
  return byOrder;
}

export async function observe(stripe: Stripe, operator: ApiClient, accepted: Accepted): Promise<Observed> {
  const [orders, credits, runs, jobs, entries, { accounts }, exceptions, processor] = await Promise.all([
    all<SeenOrder>(operator, '/api/orders'),
    all<SeenCredit>(operator, '/api/settlement/credits'),
    all<Observed['runs'][number]>(operator, '/api/settlement/runs'),
    readJobs(operator, accepted),
    all<SeenEntry>(operator, '/api/settlement/ledger'),
    operator.get<Pick<Observed, 'accounts'>>('/api/settlement/trial-balance'),
    all<Observed['exceptions'][number]>(operator, '/api/settlement/exceptions'),
    readProcessor(stripe),
  ]);
  return { orders, credits, runs, jobs, entries, legs: legsByOrder(entries), accounts, exceptions, ...processor };
}
