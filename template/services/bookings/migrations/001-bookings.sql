-- Up Migration
create table bookings (
  id uuid primary key,
  guest_id text not null,
  room text not null,
  night date not null,
  state text not null default 'PENDING',
  reason text
);
create unique index one_booking_a_night on bookings (guest_id, night) where state = 'CONFIRMED';
