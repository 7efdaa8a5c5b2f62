export const [PRICE, EXTRA] = [10_000, 500];

const range = (length) => Array.from({ length }, (_, n) => n);

const groupOf = (id, min, max, count) => ({
  id,
  name: `Choice of ${id}`,
  min,
  max,
  options: range(count).map((n) => ({ id: `${id}-${n}`, name: `Option ${n}`, price: n * EXTRA, allergens: [] })),
});

/** All dishes share the sizes, and each has extras of its own, so the groups grow with the menu. */
export const menuOf = (dishes, price = PRICE) => ({
  items: range(dishes).map((n) => ({
    id: `dish-${n}`,
    name: `Dish ${n}`,
    price,
    category: `Category ${n % 20}`,
    description: 'Rice under five vegetables and a fried egg, with chilli paste on the side.',
    allergens: ['egg', 'soy'],
    taxBp: 1000,
    optionGroups: ['size', `extras-${n}`],
  })),
  optionGroups: [groupOf('size', 1, 1, 3), ...range(dishes).map((n) => groupOf(`extras-${n}`, 0, 3, 5))],
});
