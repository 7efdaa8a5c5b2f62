-- Up Migration
create table credits (
  id uuid primary key,
  store_id text not null references stores,
  consumer_id text not null,
  amount bigint not null check (amount > 0),
  reason text not null,
  mechanism text not null check (mechanism in ('saga', 'two-phase')),
  state text not null check (state in ('PENDING', 'DONE', 'REFUSED')),
  refusal text check ((refusal is not null) = (state = 'REFUSED')),
  -- The point of no return of a two-phase commit. The decision to abort is the state REFUSED.
  commit_decided boolean not null default false check (not (commit_decided and state = 'REFUSED')),
  created_at timestamptz not null
);
create index on credits (store_id) where state = 'PENDING';

-- A prepared transaction inserts here, so there is no foreign key: that would lock the credit's row.
alter table ledger add credit_id uuid;
create unique index on ledger (credit_id) where credit_id is not null and leg = 1;
