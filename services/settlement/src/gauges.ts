import { holdReason } from '@tiffin/contracts';
import { storedGauge } from '@tiffin/kit';
import { heldStores } from './payouts/unknown-transfer-table.ts';

export const gauges = [
  storedGauge(
    'tiffin_settlement_holds',
    'Orders whose settlement is held, by their first reason.',
    ['reason'],
    ({ db }) => db.all`
      select reason, (select count(*) from settlements where hold_reason = reason) as value
      from unnest(${holdReason.options}::text[]) as reason`,
  ),
  storedGauge(
    'tiffin_settlement_held_amount',
    "The net of held orders, in the currency's minor unit. An order without terms counts as 0.",
    ['reason'],
    ({ db }) => db.all`
      select reason, (select coalesce(sum(held_amount), 0) from settlements where hold_reason = reason) as value
      from unnest(${holdReason.options}::text[]) as reason`,
  ),
  storedGauge(
    'tiffin_payout_run_last_success_timestamp_seconds',
    'When a payout run last ended, or 0 if none has.',
    [],
    ({ db }) => db.all`select coalesce(extract(epoch from max(ended_at)), 0) as value from runs`,
  ),
  storedGauge(
    'tiffin_payout_run_deferred_orders',
    'Payable orders that the last run left, since an event of theirs had not been applied.',
    [],
    ({ db }) => db.all`
      select coalesce((select deferred_orders from runs where ended_at is not null order by ended_at desc limit 1), 0)
        as value`,
  ),
  storedGauge(
    'tiffin_settlement_held_stores',
    'Stores that are not paid, because Stripe has a transfer to them that the ledger lacks.',
    [],
    async ({ db }) => [{ value: (await heldStores(db)).size }],
  ),
];
