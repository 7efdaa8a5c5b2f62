-- Up Migration
-- By the clock that gave fire_at, so the difference is the wait even if that clock was wrong.
alter table kit.timers add column set_at timestamptz;

-- Pruning believes no time after the ceiling, which rises in small steps.
create table kit.prune_clock (
  id int primary key check (id = 1),
  ceiling timestamptz not null,
  raised_at timestamptz not null
);
insert into kit.prune_clock values (1, now() + interval '1 hour', now());
