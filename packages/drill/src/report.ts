import { table } from '@tiffin/system';
import type { InjectedFault } from './faults/inject.ts';
import type { Observed } from './observe.ts';
import { type Accepted, doubled, type Finding } from './record.ts';
import { accountOf, RIDERS } from './traffic/market.ts';

const LEAST_APPROVED = 0.99;
const FINDINGS_SHOWN = 50;

export interface DrillReport {
  seed: number;
  cdc: boolean;
  seconds: number;
  /** Accepted with a 202. */
  orders: number;
  faults: number;
  findings: Finding[];
  lost: number;
  doubled: number;
  valid: number;
  /** Of the valid ones. */
  approved: number;
  duplicatesDropped: number;
  payoutRuns: number;
  /** Held refunds and transfers that the drill's operator released. */
  released: number;
  refundsByHand: number;
  disputesLost: number;
  manualEntries: number;
  /** The payouts that were made, by payee and method. */
  paid: Record<'storesByStripe' | 'storesByBank' | 'ridersByStripe' | 'ridersByBank', number>;
  /** Of the delivered orders, how many had each of these. */
  delivered: Record<'options' | 'tips' | 'pickups' | 'refundsByLine', number>;
  /** How often each was played to its end. */
  stories: Record<string, number>;
  /** By mechanism and state. */
  credits: Record<string, number>;
  /** Orders by final state, with the reason or else the stage. */
  outcomes: Record<string, number>;
  /** The faults, in the order in which they were injected. */
  strikes: InjectedFault[];
}

type Run = Pick<DrillReport, 'seed' | 'cdc' | 'seconds' | 'findings' | 'duplicatesDropped' | 'released' | 'strikes'>;

function tally(names: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of names.toSorted()) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

function varietyOf({ orders }: Observed): DrillReport['delivered'] {
  const delivered = orders.filter(({ stage }) => stage === 'delivered');
  return {
    options: delivered.filter(({ lines }) => lines.some(({ options }) => options)).length,
    tips: delivered.filter(({ tip }) => tip > 0).length,
    pickups: delivered.filter(({ fulfilment }) => fulfilment === 'pickup').length,
    refundsByLine: delivered.filter(({ refunds }) => refunds.some(({ lines }) => lines)).length,
  };
}

function payoutsMade({ byBank }: Accepted, { transfers }: Observed): DrillReport['paid'] {
  const riders = new Set<unknown>(RIDERS.map(accountOf));
  const ridersByStripe = transfers.filter(({ destination }) => riders.has(destination)).length;
  const ridersByBank = byBank.filter(({ account }) => riders.has(account)).length;
  return {
    storesByStripe: transfers.length - ridersByStripe,
    storesByBank: byBank.length - ridersByBank,
    ridersByStripe,
    ridersByBank,
  };
}

export function makeReport(run: Run, accepted: Accepted, observed: Observed): DrillReport {
  const valid = accepted.orders.filter((order) => order.valid).length;
  const approved = accepted.orders.filter((order) => order.valid && order.approved).length;
  const findings = [...run.findings];
  if (approved < valid * LEAST_APPROVED)
    findings.push({ kind: 'few_approved', subject: 'orders', detail: `${approved} of ${valid} valid were approved.` });
  for (const { kind } of run.strikes.filter(({ recoveryMs }) => recoveryMs === null))
    findings.push({ kind: 'no_recovery', subject: kind, detail: 'New orders were not approved afterwards.' });
  for (const { kind } of run.strikes.filter(({ repeatsApplied }) => repeatsApplied))
    findings.push(doubled(kind, 'Messages came again, and no inbox dropped them.'));
  return {
    orders: accepted.orders.length,
    faults: run.strikes.length,
    ...run,
    findings,
    lost: findings.filter(({ kind }) => kind === 'lost').length,
    doubled: findings.filter(({ kind }) => kind === 'doubled').length,
    valid,
    approved,
    payoutRuns: accepted.runs.length,
    refundsByHand: accepted.orders.filter(({ byHand }) => byHand).length,
    disputesLost: accepted.orders.filter(({ lostInDispute }) => lostInDispute).length,
    manualEntries: accepted.entries.length,
    paid: payoutsMade(accepted, observed),
    delivered: varietyOf(observed),
    stories: tally(accepted.stories),
    credits: tally(observed.credits.map(({ mechanism, state }) => `${mechanism} ${state}`)),
    outcomes: tally(observed.orders.map(({ state, reason, stage }) => `${state} ${reason ?? stage}`)),
  };
}

export const seconds = (ms: number | null): string => (ms === null ? 'never' : `${(ms / 1000).toFixed(1)} s`);

export function reportText(report: DrillReport): string {
  const { strikes, findings, approved, valid, paid } = report;
  const { options, tips, pickups, refundsByLine } = report.delivered;
  const shown = findings.slice(0, FINDINGS_SHOWN).map(({ kind, subject, detail }) => [kind, subject, detail]);
  return [
    table([
      ['FAULT', 'TARGET', 'IN FLIGHT', 'LASTED', 'RECOVERY'],
      ...strikes.map((it) => [it.kind, it.target, it.inFlight, seconds(it.lastedMs), seconds(it.recoveryMs)]),
    ]),
    table([['STORY', 'PLAYED'], ...Object.entries(report.stories)]),
    table([['OUTCOME', 'ORDERS'], ...Object.entries(report.outcomes)]),
    ...(shown.length > 0 ? [table([['FINDING', 'SUBJECT', 'DETAIL'], ...shown])] : []),
    [
      `Seed ${report.seed}: ${report.orders} orders and ${report.faults} faults in ${report.seconds} s.`,
      `Approved: ${approved} of ${valid} valid orders (${((100 * approved) / valid).toFixed(2)}%).`,
      `Delivered with options: ${options}, a tip: ${tips}, by pickup: ${pickups}. Refunds by line: ${refundsByLine}.`,
      `Repeated messages dropped: ${report.duplicatesDropped}.`,
      `Held calls released: ${report.released}. Refunds by hand: ${report.refundsByHand}.`,
      `Payouts to stores: ${paid.storesByStripe} by Stripe, ${paid.storesByBank} by bank. To riders: ${paid.ridersByStripe} and ${paid.ridersByBank}.`,
      `Disputes lost: ${report.disputesLost}. Manual entries: ${report.manualEntries}.`,
      `Lost: ${report.lost}. Doubled: ${report.doubled}. Findings in all: ${findings.length}.`,
    ].join('\n'),
  ].join('\n\n');
}
