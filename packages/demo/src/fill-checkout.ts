import type { ApiClient } from '@tiffin/client';
import type { OpenStore } from './open-stores.ts';
import type { SeededRandom } from './seeded-random.ts';
import type { OptionGroup } from './stores/demo-store.ts';

const TIPS = [0, 0, 1000, 2000];
/** A basket that is still under a minimum with this many is sent as it is, and its refusal says why. */
const MAX_LINES = 20;

interface Wish {
  readonly consumerId: string;
  readonly store: OpenStore;
  readonly pickup: boolean;
  readonly severalLines: boolean;
}

interface Quote {
  readonly total: number;
  readonly problems: readonly { readonly minimum?: number }[];
}

function chooseOptions({ min, max, options }: OptionGroup, random: SeededRandom): string[] {
  const left = options.filter(({ soldOut }) => !soldOut).map(({ id }) => id);
  const count = Math.min(min + random.below(max - min + 1), left.length);
  return Array.from({ length: count }).flatMap(() => left.splice(random.below(left.length), 1));
}

function chooseLine({ items, optionGroups = [] }: OpenStore, random: SeededRandom): object {
  const dish = random.pick(items);
  const groups = optionGroups.filter(({ id }) => dish.optionGroups?.includes(id));
  const options = groups.flatMap((group) => chooseOptions(group, random));
  return { itemId: dish.id, options, quantity: 1 + random.below(3) };
}

function chooseFulfilment({ store: { zones }, pickup }: Wish, random: SeededRandom): object {
  if (pickup) return { fulfilment: 'pickup' };
  const postcode = zones.length > 0 ? random.pick(random.pick(zones).postcodes).padEnd(5, '0') : undefined;
  return { address: '9 Demo Street', postcode, tip: random.pick(TIPS) };
}

/** A checkout without its card. As a customer would, it adds dishes until the quote names no minimum. */
export async function fillCheckout(customer: ApiClient, wish: Wish, random: SeededRandom): Promise<object> {
  const { consumerId, store, severalLines } = wish;
  const lines = Array.from({ length: (severalLines ? 2 : 1) + random.below(3) }, () => chooseLine(store, random));
  const checkout = { storeId: store.id, consumerId, lines, ...chooseFulfilment(wish, random) };
  for (;;) {
    const { total, problems } = await customer.post<Quote>('/api/quotes', checkout);
    const isTooSmall = problems.some(({ minimum }) => minimum !== undefined);
    if (!isTooSmall || lines.length === MAX_LINES) return { ...checkout, expectedTotal: total };
    lines.push(chooseLine(store, random));
  }
}
