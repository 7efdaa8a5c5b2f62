-- Up Migration
-- One row per order. Its holds, refunds and unanswered commands change together, so they are one document.
create table payments (
  order_id uuid primary key,
  payment jsonb not null,
  created_at timestamptz not null default now()
) with (fillfactor = 80);

create table customers (
  consumer_id text primary key,
  processor_id text not null
);

create table webhook_events (
  id text primary key,
  received_at timestamptz not null default now()
);
create index on webhook_events (received_at);
