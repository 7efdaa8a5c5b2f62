-- Up Migration
-- A row per copy that the service keeps, with its latest rebuild.
create table kit.rebuilds (
  copy text primary key,
  after text,
  done bigint not null default 0,
  total bigint,
  error text,
  started_at timestamptz not null default now(),
  ended_at timestamptz
);
