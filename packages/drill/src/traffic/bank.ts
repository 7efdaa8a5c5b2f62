import { parse } from 'csv-parse/sync';
import type { Harness } from './harness.ts';

interface Row {
  payoutId: string;
  account: string;
  amount: string;
}

/**
 * Plays the operator who takes the runs' files to the bank, and the bank, which pays whatever is in a file unless it
 * `refuses`. Only one may do so at a time.
 */
export async function payByBank(
  { callers: { operator }, accepted }: Harness,
  refuses = (): boolean => false,
): Promise<void> {
  const { items } = await operator.get<{ items: { runId: string; method: string }[] }>(
    '/api/settlement/waiting-payouts?limit=500',
  );
  for (const runId of new Set(items.filter(({ method }) => method === 'bank').map((payout) => payout.runId))) {
    const file = await operator.get<string>(`/api/settlement/runs/${runId}/bank-file.csv`);
    const confirmations = parse<Row>(file, { columns: true, bom: true }).map(({ payoutId, account, amount }) => {
      const paid = !refuses();
      if (paid) accepted.byBank.push({ account, amount: Number(amount) });
      const confirm = (): Promise<unknown> => operator.post(`/api/settlement/payouts/${payoutId}/confirm`, { paid });
      // The operator clicks twice.
      return Promise.all([confirm(), confirm()]);
    });
    await Promise.all(confirmations);
  }
}
