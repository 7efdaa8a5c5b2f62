-- Up Migration
create table tickets (
  order_id uuid primary key,
  version int not null,
  state text not null,
  store_id text not null,
  consumer_id text,
  lines jsonb not null,
  note text,
  revision int not null,
  accept_by timestamptz,
  ready_at timestamptz,
  -- The transaction that last changed the row, from which the store's stream tells what it has not yet sent.
  changed_in xid8 not null default pg_current_xact_id()
);
create index on tickets (store_id, order_id);
create index on tickets (store_id, changed_in);
create index on tickets (consumer_id) where note is not null;

create table erased_consumers (id text primary key);
