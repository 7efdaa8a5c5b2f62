-- Up Migration
-- Dispatch asks only whether a rider is available, so the check keeps it from a suspended one in every version.
alter table riders
  add standing text not null default 'active',
  add constraint suspended_riders_are_offline check (standing = 'active' or standing = 'suspended' and not available);
