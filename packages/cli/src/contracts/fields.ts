import type { Schema } from './catalogue.ts';

export interface Field {
  /** Such as `string`, `integer or null` or `list of object`. */
  readonly type: string;
  readonly required: boolean;
  /** Empty unless it is an enum. */
  readonly values: readonly string[];
}

const branchesOf = (schema: Schema): Schema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(branchesOf) ?? [schema];

const itemsOf = ({ items }: Schema): Schema[] => [items].flat().filter((item) => typeof item === 'object');

/** The schemas that a value can have, looking through unions and lists. */
const leavesOf = (schema: Schema): Schema[] =>
  branchesOf(schema).flatMap((branch) => (branch.type === 'array' ? itemsOf(branch).flatMap(leavesOf) : [branch]));

const valuesOf = (leaf: Schema): string[] => (leaf.enum ?? ('const' in leaf ? [leaf.const] : [])).map(String);

function typeOf(schema: Schema): string {
  const names = branchesOf(schema).map((branch) => {
    if (branch.type === 'array') return `list of ${itemsOf(branch).map(typeOf).join(', ')}`;
    return valuesOf(branch).length > 0 ? 'enum' : (branch.format ?? String(branch.type ?? 'anything'));
  });
  return [...new Set(names)].sort().join(' or ');
}

/** Every field at any depth, by its path, such as `refunds.state`. */
export function fieldsOf(schema: Schema, prefix = ''): Map<string, Field> {
  const fields = leavesOf(schema).flatMap(({ properties = {}, required = [] }) =>
    Object.entries(properties as Record<string, Schema>).flatMap(([name, field]): [string, Field][] => [
      [
        prefix + name,
        { type: typeOf(field), required: required.includes(name), values: leavesOf(field).flatMap(valuesOf) },
      ],
      ...fieldsOf(field, `${prefix}${name}.`),
    ]),
  );
  return new Map(fields);
}
