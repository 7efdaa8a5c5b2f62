-- Up Migration

-- Copies of the kitchen's data, written only by its events. The kitchen checks the prices again for each order.
create table store_copies (id text primary key, version int not null, version_at timestamptz, delivery_fee bigint not null);

-- Apart from the items, since a menu can be empty.
create table menu_versions (store_id text primary key, version int not null, version_at timestamptz not null);

create table menu_copies (
  store_id text,
  id text,
  version int not null,
  name text not null,
  price bigint not null,
  primary key (store_id, id)
);
