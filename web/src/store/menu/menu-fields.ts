// A menu as its editor holds it. The sold-out switches are the tablet's, so they are no part of it.
import { v4 as uuid } from 'uuid';
import type { Dish, Menu, OptionGroup } from '../../api/index.ts';
import { amountIn, numberIn, typedAmount, typedNumber } from '../editing/typed-numbers.ts';
import type { Format } from '../editing/use-draft.ts';

/** The text between the commas, as typed. Null declares nothing, and an empty list that there are none. */
export type Allergens = string[] | null;

interface OptionFields {
  id: string;
  name: string;
  price: string;
  allergens: Allergens;
}

export interface DishFields extends OptionFields {
  category: string;
  description: string;
  imageUrl: string;
  taxRate: string;
  optionGroups: string[];
}

export interface GroupFields {
  id: string;
  name: string;
  min: string;
  max: string;
  options: OptionFields[];
}

export interface MenuFields {
  items: DishFields[];
  optionGroups: GroupFields[];
}

type Option = OptionGroup['options'][number];

const optionFields = ({ id, name, price, allergens }: Option): OptionFields => ({
  id,
  name,
  price: typedAmount(price),
  allergens: allergens?.map((it, index) => (index > 0 ? ` ${it}` : it)) ?? null,
});

const dishFields = (dish: Dish): DishFields => ({
  ...optionFields(dish),
  category: dish.category ?? '',
  description: dish.description ?? '',
  imageUrl: dish.imageUrl ?? '',
  taxRate: dish.taxBp === undefined ? '' : typedNumber(dish.taxBp / 100),
  optionGroups: dish.optionGroups ?? [],
});

const groupFields = ({ id, name, min, max, options }: OptionGroup): GroupFields => ({
  id,
  name,
  min: typedNumber(min),
  max: typedNumber(max),
  options: options.map(optionFields),
});

export const newOption = (): OptionFields => optionFields({ id: uuid(), name: '', price: 0 });
export const newDish = (): DishFields => dishFields({ id: uuid(), name: '', price: NaN });
export const newGroup = (): GroupFields => ({ id: uuid(), name: '', min: '0', max: '1', options: [newOption()] });

/** A list that was left blank is sent blank and refused. It must not come to say that there are none. */
function allergensIn(typed: Allergens): string[] | undefined {
  const named = typed?.map((it) => it.trim()).filter(Boolean);
  return typed?.length && !named?.length ? [''] : named;
}

const optionIn = ({ id, name, price, allergens }: OptionFields): Option => ({
  id,
  name: name.trim(),
  price: amountIn(price),
  allergens: allergensIn(allergens),
});

const dishIn = (fields: DishFields): Dish => ({
  ...optionIn(fields),
  category: fields.category.trim() || undefined,
  description: fields.description.trim() || undefined,
  imageUrl: fields.imageUrl.trim() || undefined,
  taxBp: fields.taxRate === '' ? undefined : Math.round(Number(fields.taxRate) * 100),
  optionGroups: fields.optionGroups.length > 0 ? fields.optionGroups : undefined,
});

export const MENU_FORMAT: Format<Menu, MenuFields> = {
  fieldsOf: ({ items, optionGroups = [] }) => ({
    items: items.map(dishFields),
    optionGroups: optionGroups.map(groupFields),
  }),
  valueOf({ items, optionGroups }, stored) {
    const dishes = new Map(stored.items.map((it) => [it.id, it]));
    const options = new Map(stored.optionGroups?.flatMap((group) => group.options).map((it) => [it.id, it]));
    return {
      items: items.map((it) => ({ ...dishes.get(it.id), ...dishIn(it), offSale: undefined })),
      optionGroups: optionGroups.map((group) => ({
        id: group.id,
        name: group.name.trim(),
        min: numberIn(group.min),
        max: numberIn(group.max),
        options: group.options.map((it) => ({ ...options.get(it.id), ...optionIn(it) })),
      })),
    };
  },
};
