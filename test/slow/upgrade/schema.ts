import { CHECKOUT } from '../up-process.ts';
import { Installation } from './installation.ts';

// The names of the migrations count too, since one may change only rows.
const SCHEMA = `
  with spaces as (select oid, nspname from pg_namespace where nspname !~ '^(pg_|information_schema$)')
  select concat_ws(' ', 'column', attrelid::regclass, attname, format_type(atttypid, atttypmod),
                   case when attnotnull then 'not null' end, pg_get_expr(adbin, adrelid)) as line
  from pg_attribute join pg_class on pg_class.oid = attrelid left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
  where relnamespace in (select oid from spaces) and relkind in ('r', 'p', 'v', 'm') and attnum > 0 and not attisdropped
  union all select concat_ws(' ', 'constraint', conrelid::regclass, conname, pg_get_constraintdef(oid))
  from pg_constraint where connamespace in (select oid from spaces)
  union all select indexdef from pg_indexes where schemaname in (select nspname from spaces)
  union all select pg_get_triggerdef(oid) from pg_trigger where not tgisinternal
  union all select concat_ws(' ', 'view', viewname, definition) from pg_views where schemaname in (select nspname from spaces)
  union all select concat_ws(' ', 'function', oid::regprocedure, prosrc) from pg_proc where pronamespace in (select oid from spaces)
  union all select 'kit migration ' || name from kit.kit_migrations
  union all select 'migration ' || name from kit.service_migrations`;

async function schemaOf(tiffin) {
  const lines = [];
  for (const service of await tiffin.databases())
    lines.push(...(await tiffin.sql(service, SCHEMA)).map(({ line }) => `${service}: ${line}`));
  return lines;
}

async function installAfresh() {
  const tiffin = new Installation();
  await tiffin.start(CHECKOUT);
  return schemaOf(tiffin).finally(() => tiffin.stop());
}

let afresh;

/** What today's code makes from nothing. */
export const newSchema = () => (afresh ??= installAfresh());

/** What the installation's databases lack, and have too many, beside a new one's. */
export async function schemaDifferences(tiffin) {
  const [found, wanted] = [await schemaOf(tiffin), await newSchema()];
  return [
    ...wanted.filter((line) => !found.includes(line)).map((line) => `missing in ${line}`),
    ...found.filter((line) => !wanted.includes(line)).map((line) => `extra in ${line}`),
  ];
}
