-- Up Migration
alter table coupons add standing text not null default 'active' check (standing in ('active', 'suspended'));
