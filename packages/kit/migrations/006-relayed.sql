-- Up Migration
-- Set by the relay to Kafka, which keeps a row so that it can be sent again.
alter table kit.outbox add column relayed boolean not null default false;
