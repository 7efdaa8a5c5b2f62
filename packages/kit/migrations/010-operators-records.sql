-- Up Migration
-- These are null in a row that an earlier version wrote.
alter table kit.operator_actions
  -- The route's path as declared, which names the parameters in `path`.
  add column route text,
  add column summary text,
  -- Choices, whole numbers and IDs. Never text that someone wrote, since erasure does not reach this table.
  add column details jsonb;

-- What became of each message that has stopped being a dead letter.
create table kit.dead_letter_outcomes (
  id uuid primary key,
  outcome text not null check (outcome in ('applied', 'ignored', 'discarded')),
  -- Who discarded it.
  operator text,
  at timestamptz not null
);
