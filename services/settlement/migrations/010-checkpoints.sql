-- Up Migration
-- A total is its checkpoint plus its recent rows. Triggers add the recent rows, so each commits with its booking,
-- whoever makes that and however late. A booking only inserts, and so waits for no other.
create function utc_day(at timestamptz) returns date language sql immutable return (at at time zone 'UTC')::date;

create table recent_legs (
  day date not null, account text not null, owner_id text, debits bigint not null, credits bigint not null
);
create index on recent_legs (account, owner_id) where owner_id is not null;

create table balance_checkpoints (account text, owner_id text, owed bigint not null, primary key (account, owner_id))
  with (fillfactor = 80);
create table account_checkpoints (
  day date, account text, debits bigint not null, credits bigint not null, primary key (day, account)
);

create table line_checkpoints (
  account text, owner_id text, day date,
  subtotal bigint not null, store_discount bigint not null, base bigint not null,
  commission bigint not null, vat bigint not null, net bigint not null, rider_top_up bigint not null,
  primary key (account, owner_id, day)
);
create table recent_lines (like line_checkpoints);
create index on recent_lines (account, owner_id);

-- One statement sees an amount once: in its checkpoint, or among the recent rows.
create view balance_parts as
  table balance_checkpoints
  union all select account, owner_id, credits - debits from recent_legs where owner_id is not null;
create view account_parts as table account_checkpoints union all select day, account, debits, credits from recent_legs;
create view line_parts as table line_checkpoints union all table recent_lines;

create function note_legs() returns trigger language plpgsql as $$
begin
  insert into recent_legs
  select utc_day(booked_at), account, owner_id, sum(greatest(amount, 0)), sum(greatest(-amount, 0))
  from added group by 1, 2, 3;
  return null;
end $$;
create trigger noted after insert on ledger
  referencing new table as added for each statement execute function note_legs();

create function note_lines() returns trigger language plpgsql as $$
begin
  insert into recent_lines
  select case when rider_id is null then 'stores' else 'riders' end, coalesce(store_id, rider_id), utc_day(booked_at),
         subtotal, store_discount, base, commission, vat, net, rider_top_up
  from added;
  return null;
end $$;
create trigger noted after insert on lines
  referencing new table as added for each statement execute function note_lines();

-- Makes the checkpoints anew from all history. Reads and bookings go on meanwhile, and the checkpoint job waits.
create function rebuild_checkpoints() returns void language plpgsql as $$
begin
  lock account_checkpoints, line_checkpoints in exclusive mode;
  delete from balance_checkpoints;
  delete from account_checkpoints;
  delete from line_checkpoints;

  -- Each statement drops the recent rows of just those bookings that it counts.
  with dropped as (delete from recent_legs), balances as (
    insert into balance_checkpoints
    select account, owner_id, -sum(amount) from ledger where owner_id is not null group by 1, 2)
  insert into account_checkpoints
  select utc_day(booked_at), account, sum(greatest(amount, 0)), sum(greatest(-amount, 0)) from ledger group by 1, 2;

  with dropped as (delete from recent_lines)
  insert into line_checkpoints
  select case when rider_id is null then 'stores' else 'riders' end, coalesce(store_id, rider_id), utc_day(booked_at),
         sum(subtotal), sum(store_discount), sum(base), sum(commission), sum(vat), sum(net), sum(rider_top_up)
  from lines group by 1, 2, 3;
end $$;
select rebuild_checkpoints();

-- The audit adds up the ledger a few days at a time, and a period's totals read part of a day.
create index on ledger (utc_day(booked_at), booked_at);
