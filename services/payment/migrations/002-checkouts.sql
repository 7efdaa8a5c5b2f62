-- Up Migration
-- What has been heard of a choreographed order, until its card is authorized or its deadline is long past.
create table checkouts (order_id uuid primary key, heard jsonb not null, created_at timestamptz not null default now());
