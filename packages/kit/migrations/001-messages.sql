-- Up Migration
create table kit.outbox (
  position bigint generated always as identity primary key,
  id uuid not null,
  topic text not null,
  key text not null,
  payload text not null,
  created_at timestamptz not null default clock_timestamp()
);

-- Debezium writes here, so that an idle database's slot keeps up with its busy neighbours.
create table kit.heartbeat (id int primary key, beat_at timestamptz not null default now());
insert into kit.heartbeat (id) values (1);

-- Who must be past an outbox row before it is pruned. Provisioning fills it.
create table kit.readers (topic text, consumer_group text, primary key (topic, consumer_group));

create table kit.inbox (id uuid primary key, sent_at timestamptz not null);
create index on kit.inbox (sent_at);

-- The inbox has forgotten messages sent before this time, so it cannot tell whether it applied them.
create table kit.inbox_horizon (id int primary key check (id = 1), pruned_before timestamptz not null);
insert into kit.inbox_horizon values (1, 'epoch');

create table kit.parked (
  position bigint generated always as identity primary key,
  id uuid not null unique,
  topic text not null,
  key text not null,
  type text,
  body bytea not null,
  -- Null while the message only waits behind an earlier one.
  fault text check (fault in ('failed', 'unreadable', 'too_old')),
  error text,
  attempts int not null,
  dead boolean not null,
  retry_at timestamptz,
  parked_at timestamptz not null default now()
);
create index on kit.parked (key);
create index on kit.parked (retry_at) where retry_at is not null;
