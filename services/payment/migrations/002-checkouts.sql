-- Up Migration
-- What has been heard of a choreographed order, until its card is authorized. A refused order's row stays.
create table checkouts (order_id uuid primary key, heard jsonb not null);
