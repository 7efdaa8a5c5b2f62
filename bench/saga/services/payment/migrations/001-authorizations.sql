-- Up Migration
create table authorizations (order_id bigint primary key, amount int not null, approved boolean not null);
