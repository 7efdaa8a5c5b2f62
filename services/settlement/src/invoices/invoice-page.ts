import { createHash } from 'node:crypto';
import { moneyText } from '@tiffin/contracts';
import escapeHtml from 'escape-html';
import { localDate } from '../time/calendar.ts';
import type { Invoice } from './invoice.ts';
import { firstDayOf } from './month.ts';

/** The web app shows `article` with these rules inside its own page, so none of them is for `body`. */
const STYLE = `
article { max-width: 44rem; margin: auto; color: #000; font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0 0 1rem; font-size: 1.5rem }
dl { display: grid; grid-template-columns: auto 1fr; gap: 0.5rem 1rem; margin: 0 0 1.5rem }
dt { color: #444; white-space: nowrap }
dd { margin: 0 }
table { width: 100%; border-collapse: collapse }
th, td { padding: 0.5rem 0; border-top: 1px solid #bbb; vertical-align: top }
th { font-weight: inherit; text-align: left }
td { padding-left: 1rem; font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap }
tfoot { font-weight: 700 }
tfoot > tr > * { border-top: 2px solid }
p { color: #444; font-size: 0.875rem }
@page { margin: 20mm }
`;

/** The page may load and run nothing. */
export const PAGE_POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`;

const fact = (name: string, ...lines: string[]): string =>
  lines.length > 0 ? `<dt>${name}</dt><dd>${lines.map(escapeHtml).join('<br>')}</dd>` : '';

/** A whole HTML document that needs no other file. */
export function invoicePage(invoice: Invoice): string {
  const { number, storeId, businessNumber, timeZone, currency, lateCommission, lateVat } = invoice;
  const isCredit = invoice.kind === 'credit_note';
  const title = `${isCredit ? 'Credit note' : 'Invoice'} ${number}`;
  const month = firstDayOf(invoice.month).toFormat('LLLL yyyy');
  const row = (name: string, amount: number): string =>
    `<tr><th scope="row">${name}</th><td>${moneyText(amount, currency)}</td></tr>`;
  const rows = [
    row(`Commission for ${month}, less refunds`, invoice.commission - lateCommission),
    row('VAT on that commission', invoice.vat - lateVat),
  ];
  if (lateCommission !== 0 || lateVat !== 0) {
    rows.push(row('Commission booked too late for an earlier invoice', lateCommission), row('VAT on that', lateVat));
  }
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<article>
<h1>${title}</h1>
<dl>
${fact('From', ...invoice.issuer)}
${fact('To', `Store ${storeId}`, ...(businessNumber ? [`Business number ${businessNumber}`] : []))}
${fact('Issued', localDate(invoice.issuedAt, timeZone))}
${fact('Period', `${month} (${timeZone})`)}
</dl>
<table>
<tbody>${rows.join('\n')}</tbody>
<tfoot>${row('Total', invoice.total)}</tfoot>
</table>
<p>There is nothing to pay. The total has been ${isCredit ? 'added to' : 'taken off'} the store's balance, as its statement shows.</p>
</article>
</body>
</html>
`;
}
