-- Up Migration
-- The reasons for a hold that come after hold_reason.
alter table orders add later_holds text[] not null default '{}';
-- An order that has been paid can still wait for a fault.
create index on orders (placed_at, order_id) where hold_reason is not null;
