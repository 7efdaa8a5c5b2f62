import { currency, id, instant } from '@tiffin/contracts';
import { page, pageOf, pageQuery, route, type RouteRequest } from '@tiffin/kit';
import { z } from 'zod';
import { PAYEE_KINDS, pathOf, type PayeeKind } from '../ledger/payee.ts';
import { requirePayee } from '../ledger/require-payee.ts';
import { sendCsv } from '../send-csv.ts';
import { EARLIEST, periodOf, periodQuery } from '../time/period.ts';
import { lineAmounts, lineSort, listLines, pagesOfLines, positionOfLine } from './line-table.ts';
import { statementLine, totalsOf, type Statement, type StatementLine } from './line-table.ts';

const params = z.object({ id });

const ABOUT = ['kind', 'orderId', 'reference', 'reason', 'earnedAt'] as const;
const COLUMNS: Record<PayeeKind, (keyof StatementLine)[]> = {
  store: ['id', 'bookedAt', 'storeId', ...ABOUT, ...lineAmounts.keyof().options],
  rider: ['id', 'bookedAt', 'riderId', ...ABOUT, 'net'],
};

const statementQuery = periodQuery.extend({
  payoutId: z.guid().optional().describe('Only the lines that this payout carries'),
});

async function statementOf(
  kind: PayeeKind,
  request: RouteRequest<{ id: string }, z.infer<typeof statementQuery>>,
): Promise<Statement> {
  const payee = await requirePayee(request, kind);
  return { ...periodOf(request), payee, payoutId: request.query.payoutId };
}

export const statementRoutes = PAYEE_KINDS.flatMap((kind) => [
  route({
    method: 'GET',
    path: `${pathOf(kind)}/statement`,
    summary: `Read a ${kind}'s lines by their time of booking, with the totals of the whole period`,
    roles: [kind],
    params,
    query: pageQuery(z.tuple([instant.refine((text) => text >= EARLIEST), z.int()])).extend({
      ...statementQuery.shape,
      sort: lineSort.default('bookedAt'),
    }),
    response: pageOf(statementLine).extend({ currency: z.string(), totals: lineAmounts }),
    async handle(request) {
      const { db, query } = request;
      const statement = await statementOf(kind, request);
      const [lines, totals] = await Promise.all([
        listLines(db, statement, { ...query, limit: query.limit + 1 }),
        totalsOf(db, statement),
      ]);
      return { ...page(lines, query.limit, positionOfLine), currency: currency(request), totals };
    },
  }),
  route({
    method: 'GET',
    path: `${pathOf(kind)}/statement.csv`,
    summary: `Download a ${kind}'s statement, a row per line`,
    roles: [kind],
    params,
    query: statementQuery,
    produces: 'text/csv',
    handle: async (request) =>
      sendCsv(request, {
        name: 'statement.csv',
        columns: COLUMNS[kind],
        pages: pagesOfLines(request.db, await statementOf(kind, request)),
      }),
  }),
]);
