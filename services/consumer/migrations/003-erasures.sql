-- Up Migration

-- Erasures to announce again, since payment and settlement did not follow them when they were made.
create table erasures_to_repeat (id text primary key);
insert into erasures_to_repeat select id from consumers where name is null;
