-- Up Migration
create table erased_consumers (id text primary key);

-- The orders that an operator has held, by consumer, so that an erasure finds the reasons given.
create table operator_holds (consumer_id text, order_id uuid, primary key (consumer_id, order_id));
insert into operator_holds
select settlement #>> '{facts,order,consumerId}', order_id from settlements where settlement -> 'facts' ? 'hold';
