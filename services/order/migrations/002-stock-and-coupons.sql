-- Up Migration

-- An item with no row here is unlimited. available plus the item's claims always equals supplied.
create table stock (
  store_id text,
  item_id text,
  available bigint not null check (available >= 0),
  supplied bigint not null,
  primary key (store_id, item_id)
) with (fillfactor = 50);

-- What each order has taken from stock. reserved is the part that its saga may still give back.
create table stock_claims (
  order_id uuid,
  store_id text not null,
  item_id text,
  quantity int not null,
  reserved int not null check (reserved between 0 and quantity),
  primary key (order_id, item_id)
);
create index on stock_claims (store_id, item_id, reserved);

create table coupons (
  code text primary key,
  amount bigint not null,
  store_share_bp int not null,
  uses int not null,
  used int not null default 0 check (used >= 0)
);
