-- Up Migration
-- A credit's ID comes from its request, so the list is by time.
create index on credits (created_at, id);
