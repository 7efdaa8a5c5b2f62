import { outsideCall, setting } from 'tiffin/kit';
import { z } from 'zod';
import { depositsEvents } from './contracts.ts';

export const bankUrl = setting({ BANK_URL: z.url() }, (values) => values.BANK_URL);

export const takeDeposit = outsideCall<{ bookingId: string; amount: number }, 'TAKEN' | 'DECLINED'>('take-deposit', {
  async perform(charge, { service, idempotencyKey }) {
    const { ok, status } = await fetch(bankUrl(service), {
      method: 'POST',
      headers: { 'idempotency-key': idempotencyKey },
      body: JSON.stringify(charge),
      signal: AbortSignal.timeout(10_000),
    });
    if (!ok && status !== 402) throw new Error(`The bank answered ${status}`);
    return ok ? 'TAKEN' : 'DECLINED';
  },
  async record(tx, charge, state) {
    await tx.one`update deposits set state = ${state} where booking_id = ${charge.bookingId}`;
    if (state === 'TAKEN') tx.publish(depositsEvents.DepositTaken, charge);
  },
});
