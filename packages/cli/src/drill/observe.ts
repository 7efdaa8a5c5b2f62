import type { ApiClient } from '../client.ts';
import type { DrillStack } from './drill-stack.ts';
import type { SeenOrder } from './record.ts';

export interface SeenCredit {
  id: string;
  state: string;
  mechanism: string;
  reason: string;
}

/** What the system and the card processor have at the end. */
export interface Observed {
  readonly orders: SeenOrder[];
  readonly credits: SeenCredit[];
  readonly runs: { id: string; state: string }[];
  /** Held or captured, by order. */
  readonly onCard: ReadonlyMap<string, number>;
}

interface Intent {
  id: string;
  amount_capturable: number;
  amount_received: number;
  metadata: { orderId: string };
}

async function amountsOnCards(stack: DrillStack): Promise<Map<string, number>> {
  const first = `${stack.part('sandbox').url}/v1/payment_intents?limit=100`;
  const headers = { authorization: `Bearer ${stack.file.stripeKey}` };
  const amounts = new Map<string, number>();
  for (let next: string | undefined = first; next;) {
    const response = await fetch(next, { headers });
    if (!response.ok) throw new Error(`The sandbox answered ${response.status}: ${await response.text()}`);
    const page = (await response.json()) as { data: Intent[]; has_more: boolean };
    for (const { metadata, amount_capturable: held, amount_received: captured } of page.data)
      amounts.set(metadata.orderId, (amounts.get(metadata.orderId) ?? 0) + held + captured);
    next = page.has_more ? `${first}&starting_after=${page.data.at(-1)?.id}` : undefined;
  }
  return amounts;
}

async function all<Item>(operator: ApiClient, path: string): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of operator.items<Item>(path)) items.push(item);
  return items;
}

export async function observe(stack: DrillStack, operator: ApiClient): Promise<Observed> {
  const [orders, credits, runs, onCard] = await Promise.all([
    all<SeenOrder>(operator, '/api/orders'),
    all<SeenCredit>(operator, '/api/settlement/credits'),
    all<Observed['runs'][number]>(operator, '/api/settlement/runs'),
    amountsOnCards(stack),
  ]);
  return { orders, credits, runs, onCard };
}
