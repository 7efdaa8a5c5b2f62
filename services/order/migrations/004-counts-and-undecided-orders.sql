-- Up Migration

-- Rises each time that the store sets the item's count.
alter table stock add count_number int not null default 0;

-- The count under which the order last took some, and how many of its units it took under earlier ones.
-- Units from an earlier count never go back to available: when the order gives them up, they come off supplied.
alter table stock_claims add count_number int not null default 0, add superseded int not null default 0;

create index on orders (consumer_id) where state = 'APPROVAL_PENDING';
