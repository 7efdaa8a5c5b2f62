-- Up Migration

-- Copies of the kitchen's data, written only by its events. The kitchen checks the prices again for each order.
create table store_copies (id text primary key, version int not null, delivery_fee bigint not null,
  changed_at timestamptz not null default now());

create table menu_copies (
  store_id text,
  id text,
  version int not null,
  name text not null,
  price bigint not null,
  changed_at timestamptz not null default now(),
  primary key (store_id, id)
);
