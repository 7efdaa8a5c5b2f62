-- Up Migration
create table stores (
  id text primary key,
  version int not null default 1,
  name text not null,
  address text not null,
  delivery_fee bigint not null check (delivery_fee >= 0),
  open boolean not null,
  menu_version int not null default 0
);

create table menu_items (
  store_id text references stores,
  id text,
  position int not null,
  name text not null,
  price bigint not null check (price >= 0),
  primary key (store_id, id)
);
