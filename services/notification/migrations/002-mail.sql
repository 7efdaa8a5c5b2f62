-- Up Migration
-- What has been mailed about, so that nothing is twice. It holds no address, no text and no person's ID.
create table mails (
  occasion text primary key,
  created_at timestamptz not null
);
create index on mails (created_at);

-- Kafka gives a new service the history that it still holds. Nobody is mailed about that.
create table first_start (
  id int primary key check (id = 1),
  at timestamptz not null
);
insert into first_start values (1, now());
