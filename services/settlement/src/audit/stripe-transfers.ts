import { stripeId, stripeTransfer, type StripeTransfer } from '@tiffin/contracts';
import { pageAfter, pageOf, pageQuery, route, unavailable } from '@tiffin/kit';
import { listTransfers } from '../payouts/stripe-transfers.ts';

export const stripeTransfers = route({
  method: 'GET',
  path: '/api/audit/stripe-transfers',
  summary: "List Stripe's transfers",
  tag: 'Audit',
  roles: [],
  query: pageQuery(stripeId),
  response: pageOf(stripeTransfer),
  async handle({ db, service, query }) {
    const { transfers, next } = await listTransfers(service, 'made', 0, query.cursor).catch(() => {
      throw unavailable('Stripe');
    });
    const [{ accounts }, notes] = await Promise.all([
      db.one<{ accounts: string[] }>`
        select array(select distinct payout_account from terms
                     where payout_account = any(${transfers.map(({ destination }) => destination)})) as accounts`,
      db.all<NonNullable<StripeTransfer['noted']> & { id: string }>`
        select *, exists (select from payouts where transfer_id = it.id) as booked,
               array(select distinct store_id from terms where payout_account = destination) as payees
        from unknown_transfers as it where id = any(${transfers.map(({ id }) => id)})`,
    ]);
    const items = transfers.map((it) => {
      const noted = notes.find(({ id }) => id === it.id) ?? null;
      const toStore = (it.storeId !== null || accounts.includes(it.destination)) && noted?.resolution !== 'dismiss';
      return { ...it, noted, toStore };
    });
    return { items, next: next ? pageAfter(next) : null };
  },
});
