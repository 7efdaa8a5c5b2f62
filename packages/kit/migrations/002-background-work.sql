-- Up Migration
create table kit.timers (
  name text,
  id text,
  key text not null,
  fire_at timestamptz not null,
  attempts int not null default 0,
  trace json not null,
  primary key (id, name)
);
create index on kit.timers (fire_at);

create table kit.outside_calls (
  position bigint generated always as identity primary key,
  name text not null,
  key text not null,
  idempotency_key text not null,
  input jsonb not null,
  trace json not null,
  attempts int not null default 0,
  -- A claim moves this forward, so a call whose worker died becomes due again.
  due_at timestamptz not null default now(),
  created_at timestamptz not null default now()
);
-- Without position: while the statistics say that the table is empty, the planner would scan this to find one.
create index on kit.outside_calls (key);
create index on kit.outside_calls (due_at);
