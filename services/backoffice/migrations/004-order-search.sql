-- Up Migration
-- Null in a row that version 0.1 wrote, until the service has asked order. Empty if order has no such order.
alter table orders add consumer_id text;
create index on orders (consumer_id, placed_at, order_id);
create index on orders (order_id) where consumer_id is null and order_version > 0;

-- The code that people see.
create index on orders (right(order_id::text, 6));
-- Without statistics, the planner takes a code to be common, and reads the table by time to find it.
analyze orders;
