import { hash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { type ApiClient, servicesUnder } from '@tiffin/client';
import { MAX_AUDIT_IDS } from '@tiffin/kit';
import { about, type Check, type Finding, type Reading } from './check.ts';
import { creditCheck } from './credit-check.ts';
import { invoiceCheck } from './invoice-check.ts';
import { manualEntryCheck } from './manual-entry-check.ts';
import { openItemCheck } from './open-item-check.ts';
import { orderCheck } from './orders/order-check.ts';
import { type Payout, payoutCheck, runCheck } from './payout-check.ts';
import { Pipeline } from './pipeline.ts';
import { strayEntryFindings } from './stray-entries.ts';
import { SUM_CHECKS } from './sum-checks.ts';
import { transactionCheck, transactionFindings } from './transactions.ts';
import { transferFindings } from './transfers.ts';

interface AuditOptions {
  /** How long a service may get no further before its missing messages count as lost. Default: 30. */
  readonly graceSeconds?: number;
  /** The first pause between two readings. Later ones are up to six times as long. Default: 500. */
  readonly pauseMs?: number;
  readonly onProgress?: (line: string) => void;
}

export interface AuditReport {
  orders: number;
  /** Things that were not judged, because work on them was under way. */
  inFlight: number;
  findings: Finding[];
}

/** A difference is a fault once it has stayed the same this many times, with all messages delivered in between. */
const READINGS = 3;
const MAX_ROUNDS = 12;

const BOOK_CHECKS = [creditCheck, runCheck, manualEntryCheck, invoiceCheck, transactionCheck, openItemCheck];

interface Suspect {
  readonly digest: string;
  readonly readings: number;
}

const digestOf = ({ seen }: Reading): string =>
  hash('sha1', JSON.stringify(Object.entries(seen).sort(([a], [b]) => a.localeCompare(b))));

/** Reads the suspects once more. Those that are cleared, busy or confirmed leave the map. */
async function lookAgain(
  check: Check,
  suspects: Map<string, Suspect>,
  retried: Set<string>,
  report: AuditReport,
): Promise<void> {
  const ids = [...suspects.keys()];
  for (let from = 0; from < ids.length; from += MAX_AUDIT_IDS) {
    for (const reading of await check.again(ids.slice(from, from + MAX_AUDIT_IDS))) {
      const { id, differences, busy } = reading;
      const [before, digest] = [suspects.get(id), digestOf(reading)];
      const readings = before?.digest === digest && !retried.has(id) ? before.readings + 1 : 1;
      suspects.delete(id);
      if (differences.length === 0) report.inFlight += Number(busy ?? false);
      else if (readings < READINGS) suspects.set(id, { digest, readings });
      else report.findings.push(...about(check.subjectOf(id), differences));
    }
  }
}

/** Checks a running installation through its API alone. It changes nothing. */
export async function runAudit(
  operator: ApiClient,
  { graceSeconds = 30, pauseMs = 500, onProgress }: AuditOptions = {},
): Promise<AuditReport> {
  const report: AuditReport = { orders: 0, inFlight: 0, findings: [] };
  const pipeline = new Pipeline(operator, await servicesUnder(operator, '/api/pipeline'), graceSeconds * 1000);
  const payouts = new Map<string, Payout>();
  const checks = [
    orderCheck(operator, () => report.orders++),
    ...[...SUM_CHECKS, ...BOOK_CHECKS].map((make) => make(operator)),
    payoutCheck(operator, payouts),
  ];
  const suspects = new Map(checks.map((check) => [check, new Map<string, Suspect>()]));

  for (const [check, its] of suspects) {
    let count = 0;
    for await (const reading of check.all()) {
      if (reading.differences.length > 0) its.set(reading.id, { digest: digestOf(reading), readings: 1 });
      else report.inFlight += Number(reading.busy ?? false);
      if (++count % 2000 === 0) onProgress?.(`Read ${count.toLocaleString('en')} ${check.name}`);
    }
  }
  for await (const finding of transferFindings(operator, payouts.values())) report.findings.push(finding);
  for await (const finding of transactionFindings(operator)) report.findings.push(finding);
  for await (const finding of strayEntryFindings(operator)) report.findings.push(finding);

  const left = (): number => [...suspects.values()].reduce((sum, its) => sum + its.size, 0);
  for (let round = 1; round <= MAX_ROUNDS && left() > 0; round++) {
    onProgress?.(`Waiting to see whether ${left()} ${left() === 1 ? 'difference passes' : 'differences pass'}`);
    await delay(Math.min(round, 6) * pauseMs);
    const retried = await pipeline.catchUp();
    for (const [check, its] of suspects) await lookAgain(check, its, retried, report);
  }
  report.inFlight += left();
  report.findings.push(...(await pipeline.findings()));
  return report;
}
