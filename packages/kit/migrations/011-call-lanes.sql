-- Up Migration
-- Set for a best-effort call. A replica makes one call of a lane at a time.
alter table kit.outside_calls add column lane text;
create index on kit.outside_calls (lane, due_at, position) where lane is not null;
