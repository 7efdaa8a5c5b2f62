-- Up Migration
create table orders (
  id uuid primary key,
  version int not null,
  state text not null,
  reason text,
  consumer_id text not null,
  store_id text not null,
  lines jsonb not null,
  coupon jsonb,
  subtotal bigint not null,
  delivery_fee bigint not null,
  discount bigint not null,
  points bigint not null,
  total bigint not null check (total >= 0),
  placed_at timestamptz not null,
  saga_style text not null,
  saga_id uuid,
  revision int not null default 0,
  card_action_for int,
  cancel_request jsonb,
  progress text,
  handed_over_at timestamptz,
  wasted boolean not null default false,
  refunds jsonb not null default '[]',
  -- People's own words. Erasure clears these three, so an ordinary update never writes them.
  address text,
  note text,
  remarks jsonb not null default '{}'
) with (fillfactor = 80);
create index on orders (consumer_id, id);
create index on orders ((coupon ->> 'code')) where coupon is not null;

create table erased_consumers (id text primary key, erased_at timestamptz not null default now());
