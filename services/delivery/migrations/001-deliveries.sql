-- Up Migration
create table riders (
  id text primary key,
  available boolean not null,
  last_assigned_at timestamptz not null default 'epoch'
);
create index on riders (last_assigned_at) where available;

create table deliveries (
  order_id uuid primary key,
  version int not null,
  state text not null,
  rider_id text references riders,
  due_at timestamptz not null,
  food_ready boolean not null,
  -- When the version last grew.
  changed_at timestamptz not null
);
create index on deliveries (due_at) where state = 'WAITING';
create unique index one_job_at_a_time on deliveries (rider_id) where state in ('ASSIGNED', 'PICKED_UP');
