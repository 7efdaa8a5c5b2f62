// From a row of `orders` to an order: its JSON is parsed, and what version 0.1 left out is filled in.
import {
  amount,
  basisPoints,
  canceler,
  componentsOf,
  line,
  refundWithLines,
  removal,
  undelivered,
  withLineId,
  withNotes,
} from '@tiffin/contracts';
import { storedJson } from '@tiffin/kit';
import { z } from 'zod';
import type { Order } from './order.ts';

// The objects are loose, so that a rewrite keeps the fields of a later release.
const documents = {
  lines: storedJson('lines', z.array(line.loose().transform(withLineId))),
  lineNotes: storedJson('notes on lines', z.record(z.string(), z.string())),
  coupon: storedJson(
    'coupon',
    z
      .looseObject({ code: z.string(), amount, storeShareBp: basisPoints, minimumSubtotal: amount.optional() })
      .nullable(),
  ),
  cancelRequest: storedJson(
    'cancel request',
    z.looseObject({ by: canceler, reason: z.string(), late: z.literal(true).optional() }).nullable(),
  ),
  refunds: storedJson('refunds', z.array(refundWithLines.extend({ rest: z.literal(true).optional() }).loose())),
  removals: storedJson('removals', z.array(removal.loose())),
  undelivered: storedJson('failed delivery', undelivered.loose().nullable()),
};
type Document = keyof typeof documents;

/** The price is stored as its totals. */
export type Stored<Row extends Order> = Omit<Row, Document | 'price'> & Record<Document, unknown>;

export function readOrder<Row extends Stored<Order>>(
  row: Row,
): Omit<Row, Document> & Pick<Order, Exclude<Document, 'lineNotes'> | 'price'> {
  const coupon = documents.coupon.read(row.coupon, row.id);
  return {
    ...row,
    lines: withNotes(documents.lines.read(row.lines, row.id), documents.lineNotes.read(row.lineNotes, row.id)),
    coupon,
    price: componentsOf({ storeShareBp: coupon?.storeShareBp ?? 0, ...row }),
    cancelRequest: documents.cancelRequest.read(row.cancelRequest, row.id),
    refunds: documents.refunds.read(row.refunds, row.id),
    removals: documents.removals.read(row.removals, row.id),
    undelivered: documents.undelivered.read(row.undelivered, row.id),
  };
}
