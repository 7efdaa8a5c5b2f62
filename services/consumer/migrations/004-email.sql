-- Up Migration
alter table consumers add email text;
