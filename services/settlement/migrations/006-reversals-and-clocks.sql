-- Up Migration
-- What has been reversed, and is neither repaid nor kept, holds the store. `resolution` is the last decision.
alter table payouts
  add repaid bigint not null default 0 check (repaid >= 0),
  add kept bigint not null default 0 check (kept >= 0),
  add resolution text check (resolution in ('repay', 'keep')),
  add check (repaid + kept <= reversed),
  add failure_message text,
  add failure_request_id text,
  -- The last round after the first in which its transfer may have been sent.
  add sent_round int,
  -- A balance above the largest transfer takes several payouts.
  drop constraint payouts_run_id_store_id_key;
create index on payouts (run_id, store_id);
create index on payouts (id) where reversed > repaid + kept;

-- A reversal that a later payout has already taken is repaid. Any other waits for a decision.
update payouts set repaid = claimed.net, resolution = 'repay'
from (select reference, sum(net) as net from lines
      where kind = 'transfer_reversed' and payout_id is not null group by reference) as claimed
where claimed.reference = payouts.transfer_id;

-- Its times have been seen to lie ahead, so it counts neither as its night's run nor as the last one.
alter table runs add ahead boolean not null default false;
create index on runs (started_at);
create index on terms (since);

-- What Stripe did before this time, by its own clock, has been compared with the ledger. Without the row, a run reads
-- everything. It takes the place of runs.reconciled_to.
create table reconciliation (
  only_row boolean primary key default true check (only_row),
  up_to timestamptz not null
);

-- What the last check of the platform's Stripe account found wrong.
create table account_check (
  only_row boolean primary key default true check (only_row),
  reason text,
  detail text check ((reason is null) = (detail is null))
);
