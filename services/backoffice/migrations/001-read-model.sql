-- Up Migration

-- Each owner's events write that owner's columns, under its own version. A row shows once its order's have come.
create table orders (
  order_id uuid primary key,

  order_version int not null default 0,
  order_version_at timestamptz,
  store_id text,
  placed_at timestamptz,
  total bigint,
  state text,
  reason text,
  refund_requested boolean,

  payment_version int not null default 0,
  payment_version_at timestamptz,
  payment text,

  cooking_version int not null default 0,
  cooking_version_at timestamptz,
  cooking text,

  delivery_version int not null default 0,
  delivery_version_at timestamptz,
  delivery text,

  settlement_version int not null default 0,
  settlement_version_at timestamptz,
  settlement text not null default 'OPEN',
  hold_reason text,
  held_amount bigint not null default 0
) with (fillfactor = 70);
create index on orders (placed_at, order_id);
create index on orders (store_id, placed_at, order_id);
create index on orders (held_amount, order_id) where settlement = 'HOLD';
create index on orders (placed_at, order_id) where refund_requested;

-- Joined at each read, so that closing a store changes one row.
create table stores (
  id text primary key,
  version int not null,
  version_at timestamptz,
  name text not null,
  open boolean not null
);

create table payouts (
  id uuid primary key,
  version int not null,
  version_at timestamptz,
  store_id text not null,
  made_at timestamptz not null,
  -- What reached the store and stayed there.
  paid bigint not null
);
create index on payouts (made_at);
