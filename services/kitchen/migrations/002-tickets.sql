-- Up Migration
create table tickets (
  order_id uuid primary key,
  store_id text not null,
  state text not null,
  lines jsonb not null,
  note text
);
create index on tickets (store_id, order_id);
