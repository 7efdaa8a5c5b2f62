import { id } from '@tiffin/contracts';
import { notFound, page, pageOf, pageQuery, route } from '@tiffin/kit';
import { OWNERS, requireStoreRole } from '@tiffin/store-access';
import { z } from 'zod';
import { invoicePage, PAGE_POLICY } from './invoice-page.ts';
import { findInvoice, listInvoices } from './invoice-table.ts';
import { invoice } from './invoice.ts';

const path = '/api/settlement/stores/:id/invoices';

export const invoiceRoutes = [
  route({
    method: 'GET',
    path,
    summary: "List a store's commission invoices, latest month first",
    roles: OWNERS,
    params: z.object({ id }),
    query: pageQuery(z.string().regex(/^\d{4}-\d\d$/)),
    response: pageOf(invoice),
    async handle(request) {
      const {
        db,
        params: { id: storeId },
        query: { cursor, limit },
      } = request;
      await requireStoreRole(request, storeId, 'owner');
      return page(await listInvoices(db, storeId, limit + 1, cursor), limit, ({ month }) => month);
    },
  }),
  route({
    method: 'GET',
    path: `${path}/:number/page`,
    summary: 'Read an invoice as a page to print',
    roles: OWNERS,
    params: z.object({ id, number: z.coerce.number().pipe(z.int32().min(1)) }),
    produces: 'text/html',
    async handle(request) {
      const {
        db,
        params: { id: storeId, number },
        http: { response },
      } = request;
      await requireStoreRole(request, storeId, 'owner');
      const found = await findInvoice(db, storeId, number);
      if (!found) throw notFound(`invoice ${number} of the store ${storeId}`);
      response.setHeader('content-type', 'text/html; charset=utf-8');
      response.setHeader('content-security-policy', PAGE_POLICY);
      response.end(invoicePage(found));
    },
  }),
];
