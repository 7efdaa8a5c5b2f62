import type { ApiClient } from '@tiffin/client';
import { curryHouse } from './stores/curry-house.ts';
import type { DemoStore } from './stores/demo-store.ts';
import { noodleBar } from './stores/noodle-bar.ts';
import { pizzeria } from './stores/pizzeria.ts';
import { seoulKitchen } from './stores/seoul-kitchen.ts';
import { sunriseBakery } from './stores/sunrise-bakery.ts';
import { unless } from './unless.ts';

export const DEMO_CONSUMER = 'demo-customer';
export const DEMO_RIDER = 'demo-rider';
export const DEMO_OPERATOR = 'demo-operator';
const DEMO_COUPON = 'WELCOME';

export const DEMO_STORES = [curryHouse, noodleBar, pizzeria, seoulKitchen, sunriseBakery] as const;

async function putIfAbsent(operator: ApiClient, path: string, body: unknown): Promise<void> {
  if (await unless([404, 410], operator.get(path))) return;
  // An ID that was erased cannot be used again.
  await unless([409, 410], operator.put(path, body));
}

const accountOf = (id: string): string => `acct_${id.replace(/\W/g, '')}`;

/** A rider who has earned something is known to settlement, even without terms. */
export async function seedRiderTerms(operator: ApiClient, id: string): Promise<void> {
  const path = `/api/settlement/riders/${id}`;
  const known = await unless([404], operator.get<{ payoutAccount: string | null }>(path));
  if (!known?.payoutAccount) await operator.put(path, { payoutAccount: accountOf(id) });
}

async function seedStore(operator: ApiClient, { id, profile, ...menu }: DemoStore): Promise<void> {
  const path = `/api/stores/${id}`;
  const isNew = !(await unless([404], operator.get(path)));
  if (isNew) await operator.put(path, profile);
  const terms = { commissionBp: 780, payoutAccount: accountOf(id) };
  await putIfAbsent(operator, `/api/settlement/stores/${id}`, terms);
  // A store that was just made may answer with an empty menu, which is nobody's choice.
  if (isNew) await operator.put(`${path}/menu`, menu);
  else await putIfAbsent(operator, `${path}/menu`, menu);
}

/** Adds what is missing through the public API, and leaves what exists as the user has changed it. */
export async function seedDemoData(operator: ApiClient): Promise<void> {
  // There is one customer, who may want to try the coupon more than once.
  const coupon = { amount: 2000, uses: 1000, usesPerConsumer: null, storeShareBp: 5000 };
  await Promise.all([
    ...DEMO_STORES.map((store) => seedStore(operator, store)),
    seedRiderTerms(operator, DEMO_RIDER),
    putIfAbsent(operator, `/api/consumers/${DEMO_CONSUMER}`, { name: 'Demo customer', canOrder: true }),
    putIfAbsent(operator, `/api/coupons/${DEMO_COUPON}`, coupon),
  ]);
}
