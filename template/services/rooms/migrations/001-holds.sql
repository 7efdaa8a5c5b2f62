-- Up Migration
create table holds (night date, room text, booking_id uuid not null, primary key (night, room));
