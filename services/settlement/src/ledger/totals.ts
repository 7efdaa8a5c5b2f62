// The ledger's totals. They come from checkpoints and recent bookings, and never from all its rows.
import type { Queries } from '@tiffin/kit';
import { wholeDaysOf, type Period } from '../time/period.ts';
import type { Account } from './entry.ts';
import { accountOf, payeeKey, type Payee, type PayeeKind } from './payee.ts';

/** What the platform owes the payee, held orders included. */
export async function balanceOf(db: Queries, { kind, id }: Payee): Promise<number> {
  const { balance } = await db.one<{ balance: number }>`
    select coalesce(sum(owed), 0) as balance from balance_parts where account = ${accountOf(kind)} and owner_id = ${id}`;
  return balance;
}

/** Whether the payee has terms, or has ever been booked to. */
export const isKnown = async (db: Queries, payee: Payee): Promise<boolean> =>
  Boolean(
    await db.first`
      select where exists (select from payees where payee = ${payeeKey(payee)})
                or exists (select from balance_parts where account = ${accountOf(payee.kind)} and owner_id = ${payee.id})`,
  );

interface AccountTotals {
  readonly account: Account;
  readonly debits: number;
  readonly credits: number;
}

/** Reads the legs of the part days at the period's two ends. */
export function accountTotals(db: Queries, period: Period): Promise<AccountTotals[]> {
  const { from, to } = period;
  const days = wholeDaysOf(period);
  return db.all`
    select account, sum(debits) as debits, sum(credits) as credits from (
      select account, debits, credits from account_parts where day >= utc_day(${days.from}) and day < utc_day(${days.to})
      union all
      select leg.* from (values (${from}::timestamptz, ${days.from}::timestamptz), (${days.to}, ${to})) as ends (first, last),
        lateral (
          select account, sum(greatest(amount, 0)), sum(greatest(-amount, 0)) from ledger
          where utc_day(booked_at) between utc_day(first) and utc_day(last - interval '1 microsecond')
            and booked_at >= first and booked_at < last
          group by account) as leg
      where first < last
    ) as parts group by account`;
}

export const listBalances = (
  db: Queries,
  kind: PayeeKind,
  after: string,
  limit: number,
): Promise<{ id: string; balance: number }[]> =>
  db.all`
    select owner_id as id, sum(owed) as balance from balance_parts
    where account = ${accountOf(kind)} and owner_id > ${after} group by owner_id order by owner_id limit ${limit}`;
