-- Up Migration
create table kit.sagas (
  id uuid primary key,
  name text not null,
  version int not null,
  key text not null,
  data jsonb not null,
  state jsonb not null,
  history jsonb not null,
  timer_at timestamptz,
  started_at timestamptz not null,
  ended_at timestamptz
) with (fillfactor = 70);
create index on kit.sagas (key);
create index on kit.sagas (ended_at);
