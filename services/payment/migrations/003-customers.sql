-- Up Migration
-- Set once the consumer's first Customer has vanished from the processor, and this one was made in its place.
alter table customers add is_replacement boolean not null default false;

create table erased_consumers (id text primary key);
