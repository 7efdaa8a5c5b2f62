-- Up Migration

-- A balance is consumers.points, which adds up order_points, plus these rows.
-- A prepared transaction inserts here, so there is no foreign key: that would lock the consumer's row.
create table credits (
  id uuid primary key,
  consumer_id text not null,
  amount bigint not null check (amount > 0)
);
create index on credits (consumer_id) include (amount);
