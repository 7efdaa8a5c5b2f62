-- Up Migration

-- An erased consumer keeps a row with no name, so that the ID cannot be used again.
create table consumers (
  id text primary key,
  name text,
  can_order boolean not null,
  points bigint not null default 0
);

-- What each order has taken from, and added to, its consumer's points.
create table order_points (
  order_id uuid primary key,
  consumer_id text not null,
  spent bigint not null,
  earned bigint not null
);
create index on order_points (consumer_id);
