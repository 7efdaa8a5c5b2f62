import { until } from '../installation.ts';
import { openShop, TOTAL } from '../shop.ts';
import { UPGRADED } from '../timeline.ts';
import { endsWith, SOLD, UNSOLD } from './orders.ts';

const RICE = { id: 'rice', name: 'Rice', price: 10_000 };
/** At the edges of what a menu could have, and in no sorted order. */
const ITEMS = [
  { id: '김'.repeat(128), name: '🍚'.repeat(100), price: 1_000_000_000 },
  RICE,
  { id: '{"a",NULL}', name: '<b>Tea</b>\n"hot"', price: 0 },
];
const SIZE = { id: 'size', name: 'Size', min: 1, max: 1, options: [{ id: 'large', name: 'Large', price: 2000 }] };

export const storeStories = {
  async *'a store and its menu read back unchanged, can be quoted, and can gain options'(tiffin) {
    const shop = await openShop(tiffin);
    const { store } = shop;
    const [profilePath, menuPath] = [`/stores/${store.id}`, `/stores/${store.id}/menu`];
    await store.put(menuPath, { items: ITEMS });
    const profile = await store.get(profilePath);
    yield UPGRADED;
    const noRules = { hours: [], closedDates: [], minimumOrder: 0, zones: [], pickup: false, openNow: true };
    expect(await store.get(profilePath)).toMatchObject({ ...profile, ...noRules, standing: 'active' });
    expect(await store.get(menuPath)).toEqual({ items: ITEMS });
    const lines = ITEMS.map(({ id }) => ({ itemId: id, quantity: 1 }));
    expect(await shop.quote({ lines })).toMatchObject({ total: 1_000_013_000, taxes: [], problems: [] });

    await store.put(menuPath, { items: [{ ...RICE, optionGroups: ['size'] }], optionGroups: [SIZE] });
    await shop.order('delivered', { lines: [{ itemId: 'rice', quantity: 2, options: ['large'] }] });
    yield* endsWith(shop, { ...SOLD, captured: 27_000, transfers: [21_941], points: 240 });
  },

  async *'a store that was closed takes no order until it opens'(tiffin) {
    const shop = await openShop(tiffin);
    await shop.setOpen(false);
    yield UPGRADED;
    expect(await shop.store.get(`/stores/${shop.store.id}`)).toMatchObject({ open: false, openNow: false });
    expect(await shop.quote()).toMatchObject({ problems: [{ code: 'store_closed' }] });
    await shop.shows(await shop.place(), { state: 'REJECTED', reason: 'store_closed' });
    await shop.setOpen(true);
    expect(await shop.quote()).toMatchObject({ total: TOTAL, problems: [] });
    yield* endsWith(shop, UNSOLD);
  },

  async *'a coupon stays unlimited for each customer, and is found in any case'(tiffin) {
    const shop = await openShop(tiffin);
    const { couponCode } = shop;
    const first = await shop.order('sent_to_store', { couponCode });
    yield UPGRADED;
    const typed = couponCode.toLowerCase();
    await until('the code in lower case', () => tiffin.operator.get(`/coupons/${typed}`));
    const changed = await tiffin.operator.put(`/coupons/${typed}`, { amount: 4000, uses: 3, storeShareBp: 0 });
    expect(changed).toMatchObject({ code: couponCode, usesLeft: 2, usesPerConsumer: null, expiresAt: null });
    const second = await shop.order('sent_to_store', { couponCode: ` ${typed} ` });
    await shop.shows(second, { couponCode, discount: 4000 });
    await shop.has({ couponUses: 1 });
    for (const id of [first, second]) await shop.store.post(`/tickets/${id}/reject`);
    yield* endsWith(shop, { ...UNSOLD, couponUses: 3 });
  },
};
