-- Up Migration
create table orders (id bigint primary key, customer int not null, total int not null, state text not null);
create table order_lines (order_id bigint, line int, sku int not null, quantity int not null, primary key (order_id, line));
create table stock (sku int primary key, available int not null);
insert into stock select sku, 1000000 from generate_series(1, 1000) as sku;
