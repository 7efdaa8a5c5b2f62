// Every field that the services store, from the databases' catalogues and the documents in their JSON columns.
import { readFileSync } from 'node:fs';

/** Each value in a document, with its place and its name, which leaves out indexes and IDs. */
function* leavesOf(value, name, place) {
  if (value === null || typeof value !== 'object') return yield { name, place, value };
  for (const [key, inner] of Object.entries(value)) {
    const isNamed = !Array.isArray(value) && /^[a-z]\w*$/i.test(key);
    yield* leavesOf(inner, isNamed ? `${name}.${key}` : name, [...place, key]);
  }
}

/** By names such as `order.orders.lines.price`, the cells that hold each field. A column that is empty has none. */
export async function fieldsOf(stack, service) {
  const tables = await stack.query(
    service,
    `select attrelid::regclass::text as name, array_agg(attname::text order by attnum) as columns,
            (select string_agg(attname, ',' order by array_position(conkey, attnum))
             from pg_constraint join pg_attribute as key on key.attrelid = conrelid and key.attnum = any(conkey)
             where contype = 'p' and conrelid = it.attrelid) as key
     from pg_attribute as it join pg_class on pg_class.oid = attrelid
     where relnamespace = 'public'::regnamespace and relkind = 'r' and attnum > 0 and not attisdropped
       and attgenerated = ''
     group by attrelid order by 1`,
  );
  const fields = new Map();
  for (const { name: table, columns, key } of tables) {
    const rows = await stack.query(service, `select to_jsonb(it) as row from ${table} as it order by ${key ?? 1}`);
    for (const column of columns) {
      const prefix = `${service}.${table}.${column}`;
      const leaves = rows.flatMap(({ row }) =>
        [...leavesOf(row[column], prefix, [column])].map((it) => ({ ...it, row })),
      );
      const isDocument = leaves.some(({ name }) => name !== prefix);
      if (!isDocument) fields.set(prefix, []);
      for (const { name, ...cell } of leaves.filter((it) => !isDocument || it.name !== prefix || it.value !== null))
        fields.set(name, [...(fields.get(name) ?? []), { ...cell, service, table }]);
    }
  }
  return fields;
}

/** The fields that docs/limits.md lists as beyond the audit. A name covers all that is inside it. */
export function uncheckedFields() {
  const section = readFileSync('docs/limits.md', 'utf8').split('## What the audit cannot check')[1].split('\n## ')[0];
  return section.match(/^- `.*(\n  .*)*/gm).flatMap((item) => {
    const [tables, fields] = item.split(':').map((part) => part.match(/[\w.]+/g));
    return fields ? fields.map((field) => `${tables[0]}.${field}`) : tables;
  });
}

export const covers = (listed, field) => field === listed || field.startsWith(`${listed}.`);

/** The catalogue's own guards would refuse many corruptions, which a restore or a bug in a migration can still make. */
export async function dropChecks(stack, service) {
  const checks = await stack.query(
    service,
    `select conrelid::regclass::text as table, conname from pg_constraint
     where contype = 'c' and conrelid <> 0 and connamespace = 'public'::regnamespace`,
  );
  for (const { table, conname } of checks)
    await stack.query(service, `alter table ${table} drop constraint "${conname}"`);
}

/** Writes a value into a cell, and gives the row as it now is, with the function that puts the old value back. */
export async function overwrite(stack, { service, table, row, place }, value) {
  const changed = structuredClone(row);
  place.slice(0, -1).reduce((inner, key) => inner[key], changed)[place.at(-1)] = value;
  async function write(from, to) {
    const written = await stack.query(
      service,
      `update ${table} as it set ${place[0]} = (jsonb_populate_record(null::${table}, $2)).${place[0]}
       where to_jsonb(it) = $1 returning to_jsonb(it) as row`,
      [from, to],
    );
    expect({ table, place, rows: written.length }).toEqual({ table, place, rows: 1 });
    return written[0].row;
  }
  const stored = await write(row, changed);
  return { stored, putBack: () => write(stored, row) };
}
