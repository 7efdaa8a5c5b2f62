import { currency } from '@tiffin/contracts';
import { setting, type Setting } from '@tiffin/kit';
import { z } from 'zod';
import type { BasketProblem } from './problems.ts';

/** The least that Stripe charges, about US$0.50, where that is more than 50 minor units. See docs.stripe.com/currencies. */
const LEAST_CHARGES: Readonly<Record<string, number>> = {
  AED: 200,
  BGN: 100,
  CZK: 1500,
  DKK: 250,
  HKD: 400,
  HUF: 17_500,
  KRW: 700,
  MXN: 1000,
  MYR: 200,
  NOK: 300,
  PLN: 200,
  RON: 200,
  SEK: 300,
  THB: 1000,
};

const chosenMinimum = setting(
  {
    /** @setting [by currency] The least total that a card is charged, in minor units. 0 allows any. */
    TIFFIN_MINIMUM_CHARGE: z.coerce.number().int().min(0).optional(),
  },
  (values) => values.TIFFIN_MINIMUM_CHARGE,
);

export const minimumCharge: Setting<number> = (context) =>
  chosenMinimum(context) ?? LEAST_CHARGES[currency(context)] ?? 50;

/** A total of 0 needs no card, and so is allowed too. */
export function belowMinimumCharge(total: number, minimum: number): BasketProblem[] {
  if (total === 0 || total >= minimum) return [];
  const detail = `The total of ${total} is below ${minimum}, the least that a card can be charged.`;
  return [{ code: 'below_minimum_charge', detail, field: 'lines', minimum }];
}

export function belowMinimumOrder(subtotal: number, minimum: number): BasketProblem[] {
  if (subtotal >= minimum) return [];
  const detail = `The food comes to ${subtotal}, and the store's minimum order is ${minimum}.`;
  return [{ code: 'below_minimum_order', detail, field: 'lines', minimum }];
}
