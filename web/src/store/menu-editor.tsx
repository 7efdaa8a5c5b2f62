import './store.css';
import { useState, type ReactNode } from 'react';
import { v4 as uuid } from 'uuid';
import { apiPath, useApi } from '../api.ts';
import type { Menu, MenuItem } from '../catalog.ts';
import { Button, Empty, Field, Form, Loaded, MoneyField, toMajor, toMinor } from '../ui/index.ts';
import { useSave } from './use-save.ts';

/** A new row has only its ID. */
type Row = Pick<MenuItem, 'id'> & Partial<MenuItem>;

function MenuForm({ path, items }: { path: string; items: MenuItem[] }): ReactNode {
  const [rows, setRows] = useState<Row[]>(items);
  const [savedRows, setSavedRows] = useState<Row[]>();
  const saveMenu = useSave<Menu>(path, { items }, (menu) => ({ items: menu.items }));

  async function save(field: (name: string) => string): Promise<void> {
    const edited = rows.map(({ id }) => ({ id, name: field(`name/${id}`), price: toMinor(field(`price/${id}`)) }));
    await saveMenu({ items: edited });
    setSavedRows(rows);
  }

  const add = <Button onClick={() => setRows([...rows, { id: uuid() }])}>Add item</Button>;
  return (
    <div className="card narrow">
      <Form submit="Save menu" done={savedRows === rows ? 'Saved.' : undefined} action={save} buttons={add}>
        {rows.length === 0 && <Empty>The menu is empty.</Empty>}
        {rows.map(({ id, name, price }, index) => (
          <div key={id} className="menu-item" role="group" aria-label={`Item ${index + 1}`}>
            <Field label="Name" name={`name/${id}`} defaultValue={name} autoFocus={!name} required maxLength={200} />
            <MoneyField label="Price" name={`price/${id}`} defaultValue={price && toMajor(price)} required />
            <Button onClick={() => setRows(rows.filter((row) => row.id !== id))}>Remove</Button>
          </div>
        ))}
      </Form>
    </div>
  );
}

export function MenuEditor({ storeId }: { storeId: string }): ReactNode {
  const path = apiPath`/api/stores/${storeId}/menu`;
  const [openedAt] = useState(Date.now);
  const query = useApi<Menu>(path, { everyMs: false });
  // The form keeps what it starts with, so it must not start with a menu from an earlier visit.
  const fresh = { ...query, data: query.dataUpdatedAt >= openedAt ? query.data : undefined };
  return <Loaded query={fresh}>{({ items }) => <MenuForm path={path} items={items} />}</Loaded>;
}
