// What a menu says about prices and about what is on sale. Texts and pictures stay in the kitchen.
import { mustKnow } from '@tiffin/kit/declare';
import { z } from 'zod';
import { basisPoints, id, price } from './values.ts';

export const menuOption = z.object({ id, name: z.string(), price, soldOut: z.boolean().optional() });

/** A customer chooses from `min` to `max` of its options, each once. A size is a group of exactly one. */
export const optionGroup = z.object({ id, name: z.string(), min: z.int(), max: z.int(), options: z.array(menuOption) });
export type OptionGroup = z.infer<typeof optionGroup>;

export const menuItem = z.object({
  id,
  name: z.string(),
  price,
  taxBp: basisPoints.optional(),
  soldOut: z.boolean().optional(),
  optionGroups: mustKnow(z.array(id)).optional(),
});
export type MenuItem = z.infer<typeof menuItem>;

/** A menu, or some of its items with their groups. */
export interface Menu {
  readonly items: MenuItem[];
  readonly optionGroups?: OptionGroup[];
}

/** Fewer of its options are on sale than it requires, which takes the items that have it off sale. */
export const isExhausted = ({ min, options }: OptionGroup): boolean => options.filter((it) => !it.soldOut).length < min;
