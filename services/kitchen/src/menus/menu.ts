// A store's whole menu, as the API takes and shows it. What is not set is left out.
import { basisPoints, id, isExhausted, menuItem, menuOption, optionGroup } from '@tiffin/contracts';
import { namedObject } from '@tiffin/kit';
import { z } from 'zod';

export const MAX_MENU_BYTES = 2 * 1024 * 1024;
/** Of the items or the groups, with all that they list. It lets a flood of faults be refused without describing each one. */
const MAX_ENTRIES = 100_000;
/** With the longest names and IDs, a group of this many still fits in one message. */
const MAX_OPTIONS = 200;
const MAX_GROUPS_PER_ITEM = 20;

const name = z.string().trim().min(1).max(200);
const allergens = z
  .array(z.string().trim().min(1).max(50))
  .max(50)
  .nullish()
  .describe('An empty list declares that there are none. Null, or no list, declares nothing.');

const option = menuOption.extend({ name, allergens });

export const group = optionGroup.extend({
  name,
  min: z.int().min(0).max(MAX_OPTIONS),
  max: z.int().min(1).max(MAX_OPTIONS),
  options: z.array(option).min(1).max(MAX_OPTIONS),
});
export type Group = z.infer<typeof group>;

export const dish = menuItem.extend({
  name,
  category: z.string().trim().max(100).optional(),
  description: z.string().trim().max(2000).optional(),
  imageUrl: z
    .string()
    .max(2000)
    .refine(
      (url) => /^(https:\/\/|\/(?![/\\]))\S+$/i.test(url) && URL.canParse(url, 'https://base.invalid'),
      'expected an https URL, or a path on this site',
    )
    .optional(),
  allergens,
  taxBp: basisPoints.optional().describe('The rate of the tax that the price includes'),
  optionGroups: z.array(id).max(MAX_GROUPS_PER_ITEM).optional(),
});
type Dish = z.infer<typeof dish>;

/** No valid list is deeper than an option's allergens. */
function entriesIn(value: unknown, depth = 5): number {
  if (typeof value !== 'object' || value === null || depth === 0) return 0;
  const own = Array.isArray(value) ? value.length : 0;
  if (own > MAX_ENTRIES) return own;
  return Object.values(value).reduce((sum: number, inner) => sum + entriesIn(inner, depth - 1), own);
}

const listOf = <Entry extends z.ZodType>(entry: Entry): z.ZodType<z.output<Entry>[]> =>
  z.preprocess((sent, context) => {
    if (entriesIn(sent) > MAX_ENTRIES)
      context.addIssue({
        code: 'custom',
        message: `must have at most ${MAX_ENTRIES} entries, with all that those list`,
      });
    return sent;
  }, z.array(entry));

const entries = z.object({
  items: listOf(dish),
  optionGroups: listOf(group).optional(),
});
export type FullMenu = z.infer<typeof entries>;

interface Fault {
  readonly path: (string | number)[];
  readonly message: string;
}

/** A check that says of each ID whether it has come before. */
function repeats(): (id: string) => boolean {
  const seen = new Set<string>();
  return (it) => seen.size === seen.add(it).size;
}

function* faultsOf({ items, optionGroups = [] }: FullMenu): Generator<Fault> {
  const twice = 'is on the menu twice';
  const [isItemAgain, isGroupAgain, isOptionAgain] = [repeats(), repeats(), repeats()];
  const groupIds = new Set(optionGroups.map((it) => it.id));
  for (const [index, item] of items.entries()) {
    if (isItemAgain(item.id)) yield { path: ['items', index, 'id'], message: twice };
    const isNamedAgain = repeats();
    for (const [place, groupId] of (item.optionGroups ?? []).entries()) {
      const path = ['items', index, 'optionGroups', place];
      if (!groupIds.has(groupId)) yield { path, message: `names ${groupId}, which is no option group of the menu` };
      else if (isNamedAgain(groupId)) yield { path, message: `names ${groupId} twice` };
    }
  }
  for (const [index, { id: groupId, min, max, options }] of optionGroups.entries()) {
    const at = (...path: Fault['path']): Fault['path'] => ['optionGroups', index, ...path];
    if (isGroupAgain(groupId)) yield { path: at('id'), message: twice };
    if (min > max) yield { path: at('min'), message: 'is more than max' };
    else if (min > options.length) yield { path: at('min'), message: 'is more than the group has options' };
    for (const [place, it] of options.entries())
      if (isOptionAgain(it.id)) yield { path: at('options', place, 'id'), message: twice };
  }
}

export const fullMenu = entries.superRefine((menu, context) => {
  for (const fault of faultsOf(menu)) context.addIssue({ code: 'custom', ...fault });
});

export const menuView = namedObject('Menu', {
  items: z.array(
    namedObject('Dish', {
      ...dish.shape,
      offSale: z
        .literal(true)
        .optional()
        .describe('It is sold out, or too many options of a group that it requires are'),
    }),
  ),
  optionGroups: z.array(namedObject('OptionGroup', group.shape)).optional(),
});

export function viewOfMenu({ items, optionGroups = [] }: FullMenu): z.input<typeof menuView> {
  const exhausted = new Set(optionGroups.filter(isExhausted).map((it) => it.id));
  const isOffSale = (item: Dish): boolean =>
    item.soldOut === true || (item.optionGroups ?? []).some((it) => exhausted.has(it));
  return {
    items: items.map((item) => (isOffSale(item) ? { ...item, offSale: true } : item)),
    ...(optionGroups.length > 0 && { optionGroups }),
  };
}
