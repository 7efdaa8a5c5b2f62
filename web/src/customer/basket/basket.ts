// A basket for each store. It holds what the customer chose and typed, and no prices: those come from a quote.
import type { Order } from '../../api/index.ts';
import { personalState } from '../../session/personal-state.ts';
import { toMajor } from '../../ui/index.ts';

export const MAX_QUANTITY = 999;

export interface BasketLine {
  itemId: string;
  name: string;
  options: { id: string; name: string }[];
  note: string;
  quantity: number;
}

export interface Basket {
  storeId: string;
  lines: BasketLine[];
  fulfilment: Order['fulfilment'];
  note: string;
  couponCode: string;
  points: string;
  tip: string;
}

const EMPTY: Omit<Basket, 'storeId'> = {
  lines: [],
  fulfilment: 'delivery',
  note: '',
  couponCode: '',
  points: '',
  tip: '',
};

const baskets = personalState<Basket[]>('tiffin.baskets.v1', [], { forVisitors: true });
const findIn = (all: Basket[], storeId: string): Basket | undefined => all.find((it) => it.storeId === storeId);
const basketAt = (storeId: string): Basket => findIn(baskets.get(), storeId) ?? { ...EMPTY, storeId };
const others = (storeId: string): Basket[] => baskets.get().filter((it) => it.storeId !== storeId);

export const useBasket = (storeId: string): Basket =>
  baskets.use((all) => findIn(all, storeId)) ?? { ...EMPTY, storeId };

/** Apart from the rest, so that typing in the checkout does not draw a long menu again. */
export const useLines = (storeId: string): BasketLine[] => baskets.use((all) => (findIn(all, storeId) ?? EMPTY).lines);

export const changeBasket = (storeId: string, change: Partial<Basket>): void =>
  baskets.set([...others(storeId), { ...basketAt(storeId), ...change }]);

export const emptyBasket = (storeId: string): void => baskets.set(others(storeId));

/** The same for units that are alike, which share a line. */
export const keyOf = ({ itemId, options, note }: BasketLine): string =>
  JSON.stringify([itemId, options.map(({ id }) => id).toSorted(), note]);

function setLines(storeId: string, wanted: BasketLine[]): void {
  const lines = new Map<string, BasketLine>();
  for (const line of wanted) {
    const quantity = Math.min(MAX_QUANTITY, line.quantity + (lines.get(keyOf(line))?.quantity ?? 0));
    if (quantity > 0) lines.set(keyOf(line), { ...line, quantity });
  }
  changeBasket(storeId, { lines: [...lines.values()] });
}

export const addLine = (storeId: string, line: BasketLine): void =>
  setLines(storeId, [...basketAt(storeId).lines, line]);

/** A quantity of 0 removes it. */
export function replaceLine(storeId: string, before: BasketLine, after: BasketLine): void {
  setLines(
    storeId,
    basketAt(storeId).lines.map((line) => (keyOf(line) === keyOf(before) ? after : line)),
  );
}

/** Puts an order's choices in its store's basket, and leaves what is there. A delivered one has used its coupon and points. */
export function refillBasket(order: Order): void {
  const { storeId, fulfilment, stage, note, couponCode, points, tip } = order;
  const { lines } = basketAt(storeId);
  if (lines.length === 0) {
    changeBasket(storeId, { fulfilment, note: note ?? '', tip: tip > 0 ? String(toMajor(tip)) : '' });
    if (stage !== 'delivered') changeBasket(storeId, { couponCode: couponCode ?? '', points: String(points || '') });
  }
  const missing = order.lines
    .map(({ itemId, name, options = [], note = '', quantity }) => ({ itemId, name, options, note, quantity }))
    .filter((line) => !lines.some((it) => keyOf(it) === keyOf(line)));
  setLines(storeId, [...lines, ...missing]);
}
