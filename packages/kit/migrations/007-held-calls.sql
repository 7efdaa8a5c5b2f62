-- Up Migration
alter table kit.outside_calls
  add column id uuid not null default gen_random_uuid(),
  -- One more for each release by an operator.
  add column round int not null default 1,
  -- Why the call waits for an operator. Null while it does not.
  add column held_because text;
