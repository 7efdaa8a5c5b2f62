-- Up Migration
create sequence ledger_entry_ids;

-- A row is one leg of an entry. A debit is positive and a credit negative.
create table ledger (
  entry_id bigint,
  leg smallint check (leg > 0),
  kind text not null,
  order_id uuid,
  payout_id uuid,
  account text not null,
  -- The store or rider, for the accounts that are kept per owner.
  owner_id text,
  amount bigint not null check (amount <> 0),
  booked_at timestamptz not null,
  primary key (entry_id, leg)
);
create index on ledger (account, owner_id, entry_id) include (amount) where owner_id is not null;
create index on ledger (order_id) where order_id is not null and leg = 1;
create index on ledger (payout_id) where payout_id is not null and leg = 1;

-- An entry is written whole, by one statement. That must bring leg 1, so no later one can add to the entry.
create function check_entries() returns trigger language plpgsql as $$
declare
  bad record;
begin
  select entry_id, sum(amount) as total into bad from added
  group by entry_id having sum(amount) <> 0 or min(leg) <> 1 limit 1;
  if not found then
    return null;
  elsif bad.total <> 0 then
    raise check_violation using message = format('Ledger entry %s is out of balance by %s', bad.entry_id, bad.total);
  end if;
  raise check_violation using message = format('Ledger entry %s must be written whole, from leg 1', bad.entry_id);
end $$;

create trigger balanced after insert on ledger
  referencing new table as added for each statement execute function check_entries();

create function refuse_edit() returns trigger language plpgsql as $$
begin
  raise restrict_violation using message = format('%s is append-only: %s is refused', tg_table_name, tg_op);
end $$;

create trigger append_only before update or delete or truncate on ledger
  for each statement execute function refuse_edit();
create trigger append_only before update or delete or truncate on terms
  for each statement execute function refuse_edit();

-- What statements show and payouts claim. A store's unclaimed lines add up to its balance in the ledger.
create table lines (
  id bigint generated always as identity primary key,
  store_id text not null,
  kind text not null,
  order_id uuid,
  -- The refund or transfer that caused the line.
  reference text,
  booked_at timestamptz(3) not null,
  -- What a run compares with its cut-off.
  earned_at timestamptz not null,
  subtotal bigint not null,
  store_discount bigint not null,
  base bigint not null,
  commission bigint not null,
  vat bigint not null,
  net bigint not null check (net = base - commission - vat),
  payout_id uuid
);
create index on lines (store_id, booked_at, id);
create index on lines (store_id, id) where payout_id is null;
create index on lines (payout_id) where payout_id is not null;
create index on lines (order_id);

-- Only the claim may change.
create trigger append_only
  before delete or truncate or update of
    id, store_id, kind, order_id, reference, booked_at, earned_at, subtotal, store_discount, base, commission, vat, net
  on lines for each statement execute function refuse_edit();
