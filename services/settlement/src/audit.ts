import { balances } from './audit/balances.ts';
import { credits } from './audit/credits.ts';
import { payouts, runs } from './audit/payouts.ts';
import { settlements } from './audit/settlements.ts';
import { strayEntries } from './audit/stray-entries.ts';
import { stripeTransfers } from './audit/stripe-transfers.ts';

export const auditRoutes = [settlements, balances, payouts, runs, credits, strayEntries, stripeTransfers];
