-- Up Migration
-- A store is here once it has terms.
create table stores (
  id text primary key,
  payout_account text not null
);

create table terms (
  id bigint generated always as identity primary key,
  store_id text not null references stores,
  since timestamptz not null,
  commission_bp int not null check (commission_bp between 0 and 10000),
  payout_account text not null,
  business_number text
);
create index on terms (store_id, id);
create index on terms (payout_account);

-- One row per order. `settlement` is the record; the other columns are derived from it, for queries.
create table settlements (
  order_id uuid primary key,
  store_id text,
  order_version int,
  hold_reason text,
  held_amount bigint not null,
  payable boolean not null,
  needs_terms boolean not null,
  settlement jsonb not null
) with (fillfactor = 80);
create index on settlements (hold_reason) include (held_amount) where hold_reason is not null;
create index on settlements (store_id) where needs_terms;
