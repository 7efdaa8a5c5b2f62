-- Up Migration
create table deposits (booking_id uuid primary key, state text not null, terms jsonb not null);
create table guests (id text primary key, country text not null, version int not null, version_at timestamptz not null);
