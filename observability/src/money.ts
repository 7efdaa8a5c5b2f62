import { dashboard } from './dashboard.ts';
import { bars, graph, tiles } from './panels.ts';
import { counted, perSecond, stored } from './queries.ts';

const shownAs = (name: string, query: string): string => `label_replace(${query}, "shows", "${name}", "", "")`;

export const money = dashboard('money', 'Money', [
  [
    tiles({
      title: 'Unknown outcomes',
      description: 'Calls to Stripe that were tried more than once and still have no known outcome.',
      unit: 'short',
      query: stored('tiffin_unknown_outside_calls', 'service'),
      legend: '{{service}}',
      redFrom: 1,
    }),
    tiles({
      title: 'Held calls',
      description: 'Refunds and transfers that met a 5xx, and are not sent again until an operator releases them.',
      unit: 'short',
      query: stored('tiffin_held_outside_calls', 'service'),
      legend: '{{service}}',
      redFrom: 1,
    }),
    tiles({
      title: 'Capture failures',
      description: 'Orders in the time range that a store accepted, but whose card could not be charged.',
      unit: 'locale',
      query: counted('tiffin_capture_failures_total', 'service'),
      legend: 'orders',
      redFrom: 1,
    }),
    tiles({
      title: 'Refund failures',
      description:
        'Refunds that failed for good in the time range: of an approved request, or the release of a cancelled order.',
      unit: 'locale',
      query: counted('tiffin_refund_failures_total', 'cause'),
      legend: '{{cause}}',
      redFrom: 1,
    }),
  ],
  [
    tiles({
      title: 'Exceptions',
      description: "What Stripe's balance has and the books cannot account for, as of the last reconciliation.",
      unit: 'short',
      query: stored('tiffin_reconciliation_exceptions', 'kind'),
      legend: '{{kind}}',
      redFrom: 1,
    }),
    tiles({
      title: 'Disputes',
      description: 'Disputes and inquiries that the bank has yet to decide. The days show while one needs evidence.',
      unit: 'short',
      query: [
        shownAs('open', stored('tiffin_open_disputes', 'service')),
        shownAs(
          'days until evidence is due',
          `(${stored('tiffin_dispute_next_due_timestamp_seconds', 'service')} - time()) / 86400`,
        ),
      ].join(' or '),
      legend: '{{shows}}',
    }),
  ],
  [
    graph({
      title: 'Outside calls',
      description: 'Attempts at a call to Stripe, a webhook or a mail. One that is unknown or failed is tried again.',
      unit: 'ops',
      query: perSecond('tiffin_outside_calls_total', 'call, outcome'),
      legend: '{{call}} {{outcome}}',
    }),
    graph({
      title: 'Held orders',
      description: 'Orders that no run pays. One that has several reasons counts under each.',
      unit: 'short',
      query: stored('tiffin_settlement_holds', 'reason'),
      legend: '{{reason}}',
    }),
    graph({
      title: 'Held amount',
      description: "The net of held orders by their first reason, in the currency's minor unit.",
      unit: 'locale',
      query: stored('tiffin_settlement_held_amount', 'reason'),
      legend: '{{reason}}',
    }),
  ],
  [
    tiles({
      title: 'Since the last payout run',
      description: 'A run ends every night. Empty until the first one.',
      unit: 's',
      query: `time() - (${stored('tiffin_payout_run_last_success_timestamp_seconds', 'service')} > 0)`,
      legend: 'last run',
      redFrom: 26 * 3600,
    }),
    tiles({
      title: 'Deferred orders',
      description: 'Orders that the last run left for the next, since an event of theirs had not been applied.',
      unit: 'short',
      query: stored('tiffin_payout_run_deferred_orders', 'service'),
      legend: 'orders',
    }),
    tiles({
      title: 'Held payees',
      description: 'Stores and riders that are not paid, because Stripe has a transfer to them that the ledger lacks.',
      unit: 'short',
      query: stored('tiffin_settlement_held_stores', 'service'),
      legend: 'payees',
      redFrom: 1,
    }),
    tiles({
      title: 'Undecided reversals',
      description: 'Payouts whose reversal holds their payee, until an operator says to repay or keep it.',
      unit: 'short',
      query: stored('tiffin_undecided_reversals', 'service'),
      legend: 'payouts',
      redFrom: 1,
    }),
  ],
  [
    tiles({
      title: 'Unfunded payouts',
      description: 'Payouts that wait for an available balance at Stripe. They go out by themselves once it is there.',
      unit: 'short',
      query: stored('tiffin_waiting_payouts', 'service', 'reason="insufficient_funds"'),
      legend: 'payouts',
      redFrom: 1,
    }),
    tiles({
      title: 'Unfunded amount',
      description: "The sum of those payouts, in the currency's minor unit.",
      unit: 'locale',
      query: stored('tiffin_unfunded_payout_amount', 'service'),
      legend: 'waiting',
      redFrom: 1,
    }),
    tiles({
      title: 'Unconfirmed bank payouts',
      description: "Payouts in a run's bank file that no operator has confirmed or marked as failed.",
      unit: 'short',
      query: stored('tiffin_waiting_payouts', 'service', 'reason="bank_confirmation"'),
      legend: 'payouts',
    }),
    tiles({
      title: 'Oldest unconfirmed bank payout',
      description: 'For how long it has waited, or 0.',
      unit: 's',
      query: stored('tiffin_oldest_unconfirmed_payout_seconds', 'service'),
      legend: 'waiting',
      redFrom: 4 * 86_400,
    }),
  ],
  [
    bars({
      title: 'Transfers',
      description: 'Payouts to stores and riders in the time range, by what became of them.',
      unit: 'locale',
      query: counted('tiffin_transfers_total', 'outcome'),
      legend: '{{outcome}}',
    }),
    tiles({
      title: 'Paid out',
      description: "Money paid in the time range, in the currency's minor unit. The ledger is the record.",
      unit: 'locale',
      query: counted('tiffin_paid_out_amount_total', 'service'),
      legend: 'to stores and riders',
    }),
  ],
]);
