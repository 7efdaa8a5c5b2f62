-- Up Migration
create table kit.idempotency_keys (
  -- A hash of the caller and their key.
  id text primary key,
  fingerprint text not null,
  result jsonb not null,
  created_at timestamptz not null default now()
);
create index on kit.idempotency_keys (created_at);

create table kit.operator_actions (
  position bigint generated always as identity primary key,
  operator text not null,
  method text not null,
  path text not null,
  correlation_id text not null,
  at timestamptz not null default now()
);

-- Settings that stored data depends on, as they were at the first start.
create table kit.pinned_settings (name text primary key, value text not null);
