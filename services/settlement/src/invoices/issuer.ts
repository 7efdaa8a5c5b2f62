import { setting } from '@tiffin/kit';
import { z } from 'zod';

export const invoiceIssuer = setting(
  {
    /**
     * @setting [none] Your name, address and tax number, which head invoices. Separate the lines with `|` or line
     * breaks.
     */
    TIFFIN_INVOICE_ISSUER: z.string().max(500, 'expected at most 500 characters').default(''),
  },
  (values) => values.TIFFIN_INVOICE_ISSUER.split(/[|\n]/).flatMap((line) => line.trim() || []),
);
