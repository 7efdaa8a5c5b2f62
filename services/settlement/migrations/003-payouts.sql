-- Up Migration
create table runs (
  id uuid primary key,
  -- The local date of a nightly run, and null for a manual one.
  night text unique,
  cutoff timestamptz not null,
  stage text not null check (stage in ('reconciling', 'claiming', 'transferring', 'done')),
  deferred_orders int not null default 0,
  started_at timestamptz not null,
  -- Every transfer and reversal that Stripe made before this time has been compared with the ledger.
  reconciled_to timestamptz,
  ended_at timestamptz
);
create index on runs (id) where stage = 'transferring';
create index on runs (reconciled_to);
create index on runs (ended_at);

-- Orders that have passed the version check, from that check until the claim that follows it.
create table cleared_orders (
  run_id uuid,
  check_id uuid,
  order_id uuid,
  order_version int not null,
  primary key (run_id, check_id, order_id)
);

create table payouts (
  id uuid primary key,
  -- Null for a transfer that an operator booked.
  run_id uuid references runs,
  store_id text not null,
  destination text not null,
  amount bigint not null check (amount > 0),
  reversed bigint not null default 0 check (reversed between 0 and amount),
  state text not null check (state in ('PENDING', 'PAID', 'FAILED', 'REVERSED')),
  transfer_id text unique,
  failure text,
  version int not null default 1,
  created_at timestamptz not null,
  unique (run_id, store_id)
);
create index on payouts (store_id, id);
create index on payouts (run_id) where state = 'PENDING';

-- Orders whose money has been transferred, until their settlements say so.
create table paid_orders (
  id bigint generated always as identity primary key,
  order_id uuid not null,
  run_id uuid not null
);
create index on paid_orders (run_id);

-- Transfers at Stripe that the ledger lacks. Each holds its stores until it has a resolution.
create table unknown_transfers (
  id text primary key,
  store_ids text[] not null,
  destination text not null,
  amount bigint not null,
  reversed bigint not null,
  created_at timestamptz not null,
  resolution text check (resolution in ('book', 'dismiss'))
);
create index on unknown_transfers (id) where resolution is null;
