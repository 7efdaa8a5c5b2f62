-- Up Migration
-- Refunds that a run found at Stripe, until settlement has heard of their orders.
create table outside_refunds (order_id uuid not null, refund_id uuid primary key);
