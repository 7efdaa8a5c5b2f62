import { auditText } from '@tiffin/audit';
import { printable } from '@tiffin/system';
import type { Reconciled } from './reconcile.ts';

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [heading, ...lines.map((line) => `  ${printable(line)}`), ''] : [];

const BANK_WARNING = `Tiffin cannot see your bank. If you pay anyone by bank, book the payouts that the bank has made since, before you
send it another file: docs/recovery.md#what-the-bank-has-paid-since
`;

export function reconciledText(reconciled: Reconciled): string {
  const { acceptedSince, acceptedAndCanceled, refundsSince, lostCharges, ...report } = reconciled;
  return [
    ...section(
      'Charged since, because the store had accepted. Have it accept again, or the order is canceled and refunded:',
      acceptedSince,
    ),
    ...section(
      'Accepted and charged since, and now canceled and refunded. The food may have gone out, and no payout has it:',
      acceptedAndCanceled,
    ),
    ...section(
      'Refunded since:',
      refundsSince.map(({ orderId, amount, id }) => `${orderId}  ${amount}, as ${id}`),
    ),
    ...section(
      'Charged for an order that is lost. Give each back with POST /api/settlement/exceptions/ID/refund:',
      lostCharges.map(({ id, amount }) => `${id}  ${amount}`),
    ),
    BANK_WARNING,
    auditText(report),
  ].join('\n');
}
