import { orderId } from '@tiffin/contracts';
import { namedObject, type Queries } from '@tiffin/kit';
import { z } from 'zod';
import { LINE_KINDS } from '../ledger/entry.ts';
import { accountOf, payeeIds, payeeKey, type Payee } from '../ledger/payee.ts';
import { wholeDaysOf, type Period } from '../time/period.ts';

export const lineAmounts = z.object({
  subtotal: z.int(),
  storeDiscount: z.int(),
  base: z.int(),
  commission: z.int(),
  vat: z.int(),
  net: z.int(),
  riderTopUp: z.int().describe("What the store adds to the delivery fee, to reach its rider's minimum pay"),
});

/** Nothing here changes once it is booked. */
export const statementLine = namedObject('StatementLine', {
  id: z.int(),
  bookedAt: z.date(),
  ...payeeIds.shape,
  kind: z.enum(LINE_KINDS),
  orderId: orderId.nullable(),
  reference: z
    .string()
    .nullable()
    .describe('The refund, transfer, credit, payout or manual entry that caused the line'),
  reason: z.string().nullable().describe("For a credit, a manual entry or a write-off, the operator's words"),
  earnedAt: z.date().describe("What a run compares with its cut-off: for an order's lines, its delivery"),
  ...lineAmounts.shape,
});
export type StatementLine = z.infer<typeof statementLine>;

/** A payee's lines that were booked in a period, or those of them that one payout carries. */
export interface Statement extends Period {
  readonly payee: Payee;
  readonly payoutId?: string;
}

type LinePosition = readonly [bookedAt: string, id: number];

export const positionOfLine = ({ bookedAt, id }: StatementLine): LinePosition => [bookedAt.toISOString(), id];

export const lineSort = z.enum(['bookedAt', '-bookedAt']);

interface LinePage {
  readonly sort: z.infer<typeof lineSort>;
  readonly limit: number;
  readonly cursor?: LinePosition;
}

/** It is planned for each call, since a payout's lines need another index than a period's. */
export async function listLines(
  db: Queries,
  statement: Statement,
  { sort, limit, cursor }: LinePage,
): Promise<StatementLine[]> {
  const { payee, from, to, payoutId } = statement;
  const [direction, after, start] = sort === 'bookedAt' ? ['asc', '>', from] : ['desc', '<', to];
  const text = `
    select *, case when kind = 'credit' then (select reason from credits where id = reference::uuid)
                   when kind in ('manual', 'write_off') then (select reason from manual_entries where id = reference::uuid)
              end as reason
    from lines
    where payee = $1 and booked_at >= $2 and booked_at < $3 and ($4::uuid is null or payout_id = $4)
      and (booked_at, id) ${after} ($5, $6)
    order by booked_at ${direction}, id ${direction} limit $7`;
  const values = [payeeKey(payee), from, to, payoutId, ...(cursor ?? [start, 0]), limit];
  return (await db.execute({ text, values })).rows as StatementLine[];
}

const LINES_PER_READ = 1000;

/** Oldest first. */
export async function* pagesOfLines(db: Queries, statement: Statement): AsyncGenerator<StatementLine[], void> {
  for (let cursor: LinePosition | undefined; ;) {
    const lines = await listLines(db, statement, { sort: 'bookedAt', limit: LINES_PER_READ, cursor });
    yield lines;
    const last = lines[LINES_PER_READ - 1];
    if (!last) return;
    cursor = positionOfLine(last);
  }
}

/** Reads the lines of one payout, or else those of the part days at the period's two ends. */
export function totalsOf(db: Queries, statement: Statement): Promise<z.infer<typeof lineAmounts>> {
  const { payee, from, to, payoutId } = statement;
  const { from: daysFrom, to: daysTo } = wholeDaysOf(statement);
  const key = payeeKey(payee);
  // `is true` leaves the planner only the index by payout.
  return db.one`
    select coalesce(sum(subtotal), 0) as subtotal, coalesce(sum(store_discount), 0) as store_discount,
           coalesce(sum(base), 0) as base, coalesce(sum(commission), 0) as commission,
           coalesce(sum(vat), 0) as vat, coalesce(sum(net), 0) as net, coalesce(sum(rider_top_up), 0) as rider_top_up
    from (
      select subtotal, store_discount, base, commission, vat, net, rider_top_up from lines
      where payout_id = ${payoutId} and (payee = ${key} and booked_at >= ${from} and booked_at < ${to}) is true
      union all
      select subtotal, store_discount, base, commission, vat, net, rider_top_up from lines
      where ${!payoutId} and payee = ${key} and booked_at >= ${from} and booked_at < ${daysFrom}
      union all
      select subtotal, store_discount, base, commission, vat, net, rider_top_up from line_parts
      where ${!payoutId} and account = ${accountOf(payee.kind)} and owner_id = ${payee.id}
        and day >= utc_day(${daysFrom}) and day < utc_day(${daysTo})
      union all
      select subtotal, store_discount, base, commission, vat, net, rider_top_up from lines
      where ${!payoutId} and payee = ${key} and booked_at >= ${daysTo} and booked_at < ${to}
    ) as parts`;
}

/** Whether a payout carries the order's sale that has neither failed nor been found to lack funds. */
export async function isClaimed(db: Queries, id: string): Promise<boolean> {
  const sale = await db.first<{ claimed: boolean | null }>`
    select (select funds is distinct from 'lacking' from payouts where id = payout_id) as claimed
    from lines where order_id = ${id} and kind = 'sale'`;
  return Boolean(sale?.claimed);
}
