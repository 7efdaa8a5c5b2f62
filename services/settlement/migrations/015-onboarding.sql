-- Up Migration
-- Terms may leave the account to the payee's own onboarding at Stripe.
alter table stores alter payout_account drop not null;
alter table terms alter payout_account drop not null;
alter table rider_terms alter payout_account drop not null;

-- The one connected account that is made for a payee. Money goes only where the payee's terms say.
create table onboardings (
  store_id text,
  rider_id text check (rider_id is null or store_id is null),
  payee text primary key generated always as (payee_key(store_id, rider_id)) stored,
  -- The idempotency key of the account's creation, stored before that is sent.
  request_id uuid not null default gen_random_uuid(),
  requested_at timestamptz not null default now(),
  account text,
  -- When a link was last made, or the terms last came to lack an account.
  active_at timestamptz not null default now(),
  -- When Stripe is next asked about the account. Null while nothing waits for its answer.
  check_at timestamptz
);
create index on onboardings (check_at) where check_at is not null;
