-- Up Migration
alter table stores
  add standing text not null default 'active' check (standing in ('pending', 'active', 'suspended')),
  -- Whether it has ever been active. Until then only its members and operators can see it.
  add approved boolean not null default true,
  add email text;

-- The subject whose ID a store has owns it, and has no row here.
create table members (
  store_id text references stores,
  subject text,
  role text not null check (role in ('owner', 'staff')),
  added_at timestamptz not null default now(),
  primary key (store_id, subject)
);
create index on members (subject);

create table api_keys (
  id uuid primary key,
  store_id text not null references stores,
  name text not null,
  -- Of the secret, by SHA-256.
  digest text not null unique,
  last_four text not null,
  created_by text not null,
  created_at timestamptz not null default now()
);
create index on api_keys (store_id);
