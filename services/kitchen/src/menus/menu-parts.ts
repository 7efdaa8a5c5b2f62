import { menuItem, optionGroup, type Menu, type MenuItem, type OptionGroup, type allMenus } from '@tiffin/contracts';
import { compiled, type FactsOf } from '@tiffin/kit';
import { z } from 'zod';

/** A part ends with the entry that takes it past this size. With the largest group, that is still under a message's limit. */
const PART_BYTES = 256 * 1024;

const plainMenu = z.object({ items: z.array(menuItem), optionGroups: z.array(optionGroup).default([]) });

/** Cuts a menu into messages. Groups go first, so that a copy never has an item without them. */
export function menuParts(storeId: string, version: number, menu: Menu): FactsOf<typeof allMenus>[] {
  const parts: { items: MenuItem[]; optionGroups: OptionGroup[]; bytes: number }[] = [];
  const newPart = (): (typeof parts)[number] => {
    const part = { items: [], optionGroups: [], bytes: 0 };
    parts.push(part);
    return part;
  };
  let part = newPart();
  function roomFor(entry: object): typeof part {
    if (part.bytes >= PART_BYTES) part = newPart();
    part.bytes += Buffer.byteLength(JSON.stringify(entry));
    return part;
  }
  // Parsing leaves out the texts and pictures, which no message carries.
  const plain = compiled(plainMenu).parse(menu);
  for (const group of plain.optionGroups) roomFor(group).optionGroups.push(group);
  for (const item of plain.items) roomFor(item).items.push(item);
  return parts.map(({ items, optionGroups }, index) => ({
    storeId,
    version,
    items,
    optionGroups,
    last: index === parts.length - 1,
  }));
}
