-- Up Migration
create table webhooks (
  id uuid primary key,
  store_id text not null,
  url text not null,
  -- Each delivery is signed with it, so a digest would not do.
  secret text not null,
  created_by text not null,
  created_at timestamptz not null
);
create index on webhooks (store_id);

create table webhook_deliveries (
  id uuid primary key,
  position bigint generated always as identity,
  webhook_id uuid not null references webhooks on delete cascade,
  type text not null,
  order_id uuid not null,
  -- Text, so that every attempt sends the same bytes.
  body text not null,
  state text not null default 'pending' check (state in ('pending', 'delivered', 'failed')),
  attempts int not null default 0,
  -- These three are of the latest attempt.
  response_status int,
  error text,
  last_attempt_at timestamptz,
  next_attempt_at timestamptz,
  created_at timestamptz not null
);
create index on webhook_deliveries (webhook_id, position);
create index on webhook_deliveries (created_at);
