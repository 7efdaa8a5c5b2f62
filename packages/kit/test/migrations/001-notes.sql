-- Up Migration
create table notes (position serial primary key, key text not null, text text not null, tx bigint default txid_current());
create table counters (name text primary key, value int not null);
