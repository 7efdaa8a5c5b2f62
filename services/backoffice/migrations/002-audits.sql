-- Up Migration
-- The result of the latest `tiffin audit --record`, which has no process of its own to scrape.
create table last_audit (id int primary key check (id = 1), findings int not null, ended_at timestamptz not null);
