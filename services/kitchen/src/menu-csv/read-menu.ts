// From a file's rows to the menu that replaces the store's.
import { quoted } from '@tiffin/spreadsheet';
import type { FullMenu } from '../menus/menu.ts';
import { list } from './cells.ts';
import { checkedMenu, type Draft } from './check-menu.ts';
import { COLUMNS, ROW_TYPES, cellOf, type Entry, type RowType } from './columns.ts';
import { Unreadable, type Fault } from './faults.ts';
import { groupFinder, type GroupFinder } from './group-names.ts';
import type { Currency } from './prices.ts';
import { withPlainLineBreaks, type Row, type Sheet } from './read-rows.ts';
import { groupBy, idMaker, idsOfRows } from './row-ids.ts';

interface Reading {
  readonly currency: Currency;
  readonly faults: Fault[];
  readonly rowOf: Map<unknown, number>;
}

const typeOf = ({ cells }: Row): string => cells.type?.toLowerCase() || 'dish';

const byId = (entries: readonly (Entry & { id: string })[]): Map<string, Entry> =>
  new Map(entries.map((entry) => [entry.id, entry]));

/** The entry as it was, with what the row's cells change. `set` has the fields that depend on other rows. */
function entryOf(reading: Reading, type: RowType, row: Row, before: Entry = {}, set: Entry): Entry {
  const { currency, faults, rowOf } = reading;
  const entry = { ...before, ...set };
  for (const column of COLUMNS) {
    const { name, field, format, of } = column;
    const cell = row.cells[name];
    const refuse = (message: string): number => faults.push({ row: row.number, field: name, message });
    if (cell && !of.includes(type)) refuse(`must be empty in a row of the type ${type}`);
    if (cell === undefined || !of.includes(type) || field === 'id' || field === 'optionGroups') continue;
    // A cell cannot tell null from no value, or one kind of line break from another.
    if (cell === withPlainLineBreaks(cellOf(before, column, currency))) continue;
    const value = cell ? format.read(cell, currency) : undefined;
    if (value instanceof Unreadable) refuse(value.message);
    else if (value === undefined) delete entry[field];
    else entry[field] = value;
  }
  rowOf.set(entry, row.number);
  return entry;
}

function groupsNamedIn({ currency, faults }: Reading, row: Row, findGroup: GroupFinder): string[] {
  const written = row.cells.optionGroups ? list.read(row.cells.optionGroups, currency) : [];
  const found = written instanceof Unreadable ? [written] : written.map(findGroup);
  const unreadable = found.find((it) => it instanceof Unreadable);
  if (unreadable) faults.push({ row: row.number, field: 'optionGroups', message: unreadable.message });
  return found.filter((it) => typeof it === 'string');
}

/** By group ID. An option that names no group belongs to the nearest above it. */
function optionRowsOf(reading: Reading, rows: readonly Row[], groupIds: Map<Row, string>, findGroup: GroupFinder) {
  const groupOf = new Map<Row, string>();
  let above: string | undefined;
  for (const row of rows) {
    above = groupIds.get(row) ?? above;
    if (typeOf(row) !== 'option') continue;
    const [group, other] = row.cells.optionGroups ? groupsNamedIn(reading, row, findGroup) : [above];
    if (group !== undefined && other === undefined) groupOf.set(row, group);
    else reading.faults.push({ row: row.number, field: 'optionGroups', message: "must name the option's one group" });
  }
  return groupBy(groupOf.keys(), (row) => groupOf.get(row) ?? '');
}

function readGroups(reading: Reading, rows: readonly Row[], { optionGroups: before = [] }: FullMenu) {
  const groupRows = rows.filter((row) => typeOf(row) === 'group');
  const groupIds = idsOfRows(groupRows, before, idMaker(groupRows, before), reading.faults);
  const findGroup = groupFinder([...groupIds].map(([row, id]) => ({ id, name: row.cells.name })));
  const optionRows = optionRowsOf(reading, rows, groupIds, findGroup);

  const allRows = [...optionRows.values()].flat();
  const allBefore = before.flatMap(({ options }) => options);
  const [optionsBefore, newOptionId] = [byId(allBefore), idMaker(allRows, allBefore)];
  const groupsBefore = new Map(before.map((group) => [group.id, group]));
  const optionGroups = [...groupIds].map(([row, id]) => {
    const was = groupsBefore.get(id);
    const ids = idsOfRows(optionRows.get(id) ?? [], was?.options ?? [], newOptionId, reading.faults);
    // A second group with this ID is refused, and need not read them again.
    optionRows.delete(id);
    const options = [...ids].map(([it, own]) => entryOf(reading, 'option', it, optionsBefore.get(own), { id: own }));
    return entryOf(reading, 'group', row, was, { id, options });
  });
  return { optionGroups, findGroup };
}

function readDishes(reading: Reading, rows: readonly Row[], { items }: FullMenu, findGroup: GroupFinder): Entry[] {
  const dishRows = rows.filter((row) => typeOf(row) === 'dish');
  const before = new Map(items.map((item) => [item.id, item]));
  return [...idsOfRows(dishRows, items, idMaker(dishRows, items), reading.faults)].map(([row, id]) => {
    const was = before.get(id);
    const optionGroups = groupsNamedIn(reading, row, findGroup);
    const isSet = row.cells.optionGroups !== undefined && optionGroups.length + (was?.optionGroups?.length ?? 0) > 0;
    const set = isSet && { optionGroups: optionGroups.length > 0 ? optionGroups : undefined };
    return entryOf(reading, 'dish', row, was, { id, ...set });
  });
}

/** What the file has no column for stays as it is `before`. Without `type`, so do the option groups. */
export function readMenu(sheet: Sheet, before: FullMenu, currency: Currency): FullMenu {
  const { rows, columns, headingRow } = sheet;
  const reading: Reading = { currency, faults: [...sheet.faults], rowOf: new Map() };
  const { faults, rowOf } = reading;
  for (const row of rows.filter((it) => !ROW_TYPES.some((type) => type === typeOf(it)))) {
    faults.push({ row: row.number, field: 'type', message: `${quoted(typeOf(row))} is not dish, group or option` });
  }
  const { optionGroups, findGroup } = columns.includes('type')
    ? readGroups(reading, rows, before)
    : { optionGroups: before.optionGroups ?? [], findGroup: groupFinder(before.optionGroups ?? []) };
  const draft: Draft = { items: readDishes(reading, rows, before, findGroup), optionGroups };
  if (draft.items.length === 0 && before.items.length > 0 && faults.length === 0) {
    faults.push({ row: headingRow + 1, field: 'file', message: 'has no dishes, and would empty the menu' });
  }
  return checkedMenu(draft, (entry) => rowOf.get(entry) ?? headingRow, faults);
}
