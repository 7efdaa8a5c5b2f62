-- Up Migration
create table kit.sagas (
  id uuid primary key,
  name text not null,
  version int not null,
  key text not null,
  -- Plain json, since each step reads and writes these whole.
  data json not null,
  state json not null,
  -- A list of [step, action, sent, answered, refusal], with the times in milliseconds after started_at.
  history json not null,
  timer_at timestamptz,
  started_at timestamptz not null,
  ended_at timestamptz
)
-- A batch updates neighbouring rows together. With room for a second copy of each, that touches no index.
with (fillfactor = 40);
create index on kit.sagas (key);
create index on kit.sagas (ended_at);
