-- Up Migration
-- An order that has been paid can still wait for a fault.
create index on orders (hold_reason, placed_at, order_id) where hold_reason is not null;
