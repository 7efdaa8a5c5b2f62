import { useRef, useState, type ReactNode } from 'react';
import { apiUrl, useApi, type Dish, type Menu } from '../../api/index.ts';
import { Badge, Button, money, unitsIn } from '../../ui/index.ts';
import { jumpTo } from '../../ui/jump-to.ts';
import { addLine, useLines } from '../basket/basket.ts';
import { allergensInWords } from './allergens.ts';
import { DishDialog } from './dish-dialog.tsx';

/** A larger stock is not worth mentioning. */
const FEW = 10;

/** In the order in which they first appear. Dishes without one come last. */
function byCategory(dishes: Dish[]): [category: string, dishes: Dish[]][] {
  const categories = new Map<string, Dish[]>();
  for (const dish of dishes) {
    const category = dish.category ?? '';
    if (!categories.get(category)?.push(dish)) categories.set(category, [dish]);
  }
  return [...categories]
    .toSorted(([a], [b]) => Number(!a) - Number(!b))
    .map(([category, its]) => [category || (categories.size > 1 ? 'More' : 'Menu'), its]);
}

interface RowProps {
  dish: Dish;
  left: number;
  inBasket: number;
  onAdd: () => void;
}

function Row({ dish, left, inBasket, onAdd }: RowProps): ReactNode {
  const { name, description, imageUrl, allergens, price, offSale } = dish;
  const [brokenUrl, setBrokenUrl] = useState<string>();
  const isSoldOut = offSale === true || left === 0;
  const canAdd = !isSoldOut && inBasket < left;
  return (
    <li>
      {imageUrl && imageUrl !== brokenUrl && (
        <img src={imageUrl} alt="" loading="lazy" onError={() => setBrokenUrl(imageUrl)} />
      )}
      <div>
        <h3>{name}</h3>
        {description && <p className="muted">{description}</p>}
        <small>{allergensInWords(allergens)}</small>
        <p className="row">
          {money(price)}
          {isSoldOut ? (
            <Badge state="sold_out" tone="bad" />
          ) : (
            left <= FEW && <Badge state={`${left} left`} tone="warn" />
          )}
          {inBasket > 0 && <Badge state={`${inBasket} in basket`} tone="good" />}
        </p>
      </div>
      <Button
        className="step"
        aria-label={`Add ${name}`}
        aria-disabled={!canAdd || undefined}
        onClick={canAdd ? onAdd : undefined}
      >
        +
      </Button>
    </li>
  );
}

export function Dishes({ storeId, menu }: { storeId: string; menu: Menu }): ReactNode {
  const stock = useApi(apiUrl('/api/stock/{storeId}', { storeId }), { everyMs: 10_000 });
  const available = new Map(stock.data?.items.map((it) => [it.itemId, it.available]));
  const lines = useLines(storeId);
  const [choosing, setChoosing] = useState<string>();
  const chosen = menu.items.find(({ id }) => id === choosing);
  const headings = useRef<(HTMLElement | null)[]>([]);
  const categories = byCategory(menu.items);

  function add({ id, name, optionGroups = [] }: Dish): void {
    if (optionGroups.length > 0) setChoosing(id);
    else addLine(storeId, { itemId: id, name, options: [], note: '', quantity: 1 });
  }

  return (
    <section className="stack" aria-label="Menu">
      {categories.length > 1 && (
        <nav className="row categories" aria-label="Categories">
          {categories.map(([category], index) => (
            <Button key={index} onClick={() => jumpTo(headings.current[index])}>
              {category}
            </Button>
          ))}
        </nav>
      )}
      {categories.map(([category, dishes], index) => (
        <div key={index} className="card">
          <h2 tabIndex={-1} ref={(it) => void (headings.current[index] = it)}>
            {category}
          </h2>
          <ul className="dishes">
            {dishes.map((dish) => (
              <Row
                key={dish.id}
                dish={dish}
                left={available.get(dish.id) ?? Infinity}
                inBasket={unitsIn(lines.filter(({ itemId }) => itemId === dish.id))}
                onAdd={() => add(dish)}
              />
            ))}
          </ul>
        </div>
      ))}
      {chosen && <DishDialog storeId={storeId} menu={menu} dish={chosen} onClose={() => setChoosing(undefined)} />}
    </section>
  );
}
