-- Up Migration
create table tickets (order_id bigint primary key, state text not null);
