-- Up Migration
create table consumers (
  id text primary key,
  name text,
  can_order boolean not null,
  points bigint not null default 0
);
