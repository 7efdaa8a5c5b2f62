import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Queries } from '@tiffin/kit';
import { stringify, type Options } from 'csv-stringify';
import { listLines, positionOfLine, statementLine, type Period, type StatementLine } from './line-table.ts';

const LINES_PER_READ = 1000;

const FORMAT: Options = {
  header: true,
  columns: Object.keys(statementLine.shape),
  record_delimiter: 'windows',
  // A spreadsheet runs text that starts like a formula. This leaves negative numbers alone.
  escape_formulas: true,
  cast: { date: (value) => value.toISOString() },
};

async function* linesFrom(db: Queries, period: Period, first: StatementLine[]): AsyncGenerator<StatementLine> {
  for (let lines = first; ;) {
    yield* lines;
    const last = lines[LINES_PER_READ - 1];
    if (!last) return;
    lines = await listLines(db, period, LINES_PER_READ, positionOfLine(last));
  }
}

/** Reads as fast as the caller does, and holds no connection to the database in between. */
export async function writeCsv(db: Queries, period: Period, response: ServerResponse): Promise<void> {
  // Before the answer begins, so that an outage is still a proper problem.
  const first = await listLines(db, period, LINES_PER_READ);
  response.setHeader('content-type', 'text/csv; charset=utf-8');
  response.setHeader('content-disposition', 'attachment; filename="statement.csv"');
  await pipeline(linesFrom(db, period, first), stringify(FORMAT), response).catch((error: NodeJS.ErrnoException) => {
    const callerLeft = error.code === 'ERR_STREAM_PREMATURE_CLOSE';
    if (!callerLeft) throw error;
  });
}
