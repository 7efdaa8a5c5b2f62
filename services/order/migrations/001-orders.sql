-- Up Migration
create table orders (
  id uuid primary key,
  version int not null,
  state text not null,
  reason text,
  consumer_id text not null,
  store_id text not null,
  lines jsonb not null,
  address text,
  note text,
  coupon jsonb,
  subtotal bigint not null,
  delivery_fee bigint not null,
  discount bigint not null,
  total bigint not null check (total >= 0),
  placed_at timestamptz not null
) with (fillfactor = 80);
create index on orders (consumer_id, id);
