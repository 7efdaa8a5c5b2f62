-- Up Migration
create table customers (id int primary key, name text not null, active boolean not null);
insert into customers select id, 'customer ' || id, true from generate_series(1, 10000) as id;
