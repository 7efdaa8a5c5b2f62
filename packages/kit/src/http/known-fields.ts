import { z } from 'zod';

export type Schema = z.core.$ZodType;
type Def = z.core.$ZodTypes['_zod']['def'];

const defOf = (schema: Schema): Def => (schema as z.core.$ZodTypes)._zod.def;

/** The objects and lists that an answer can be, behind whatever makes it optional or one of several. */
export function formsOf(schema: Schema): Def[] {
  const def = defOf(schema);
  if ('innerType' in def) return formsOf(def.innerType);
  if (def.type === 'union') return def.options.flatMap(formsOf);
  if (def.type === 'intersection') return [def.left, def.right].flatMap(formsOf);
  if (def.type === 'pipe') return formsOf(def.out);
  return def.type === 'lazy' ? formsOf(def.getter()) : [def];
}

const ignored = z.unknown().optional().meta({ readOnly: true, description: 'Ignored. A GET returns it.' });

function closeObject(def: z.core.$ZodObjectDef, shown: Def[]): Partial<z.core.$ZodObjectDef> {
  const shapes = shown.flatMap((form) => (form.type === 'object' ? [form.shape] : []));
  const extras = new Set(shapes.flatMap(Object.keys).filter((name) => !Object.hasOwn(def.shape, name)));
  const shape: Record<string, Schema> = Object.fromEntries([...extras].map((name) => [name, ignored]));
  const own = {};
  for (const [name, field] of Object.entries(def.shape)) {
    const fieldShown = shapes.flatMap((other) => other[name] ?? []);
    // On first use, since a schema may contain itself.
    Object.defineProperty(own, name, { enumerable: true, get: () => knownFieldsOnly(field, fieldShown) });
  }
  const dropExtras = z.overwrite<object>((value) =>
    Object.fromEntries(Object.entries(value).filter(([name]) => !extras.has(name))),
  );
  return {
    shape: Object.assign(own, shape),
    catchall: def.catchall ? knownFieldsOnly(def.catchall) : z.never(),
    checks: [...(extras.size > 0 ? [dropExtras] : []), ...(def.checks ?? [])],
  };
}

/** The parts of a schema's definition that hold other schemas, each closed. */
function closeParts(def: Def, shown: Schema[]): object | undefined {
  const forms = shown.flatMap(formsOf);
  const alike = (inner: Schema): Schema => knownFieldsOnly(inner, shown);
  // A `catch` would swallow the refusal, and the known fields with it.
  if ('innerType' in def && def.type !== 'catch') return { innerType: alike(def.innerType) };
  switch (def.type) {
    case 'object':
      return closeObject(def, forms);
    case 'array': {
      const items = forms.flatMap((form) => (form.type === 'array' ? [form.element] : []));
      return { element: knownFieldsOnly(def.element, items) };
    }
    case 'record': {
      const values = forms.flatMap((form) => (form.type === 'record' ? [form.valueType] : []));
      return { valueType: knownFieldsOnly(def.valueType, values) };
    }
    case 'tuple':
      return { items: def.items.map((item) => knownFieldsOnly(item)), rest: def.rest && knownFieldsOnly(def.rest) };
    case 'union':
      return { options: def.options.map(alike) };
    case 'intersection':
      return { left: alike(def.left), right: alike(def.right) };
    case 'lazy':
      // zod keeps what the getter gave in the definition.
      return { getter: () => alike(def.getter()), _cachedInner: undefined };
    case 'pipe':
      // The first schema to see the caller's fields decides on them.
      return ['transform', 'unknown', 'any'].includes(defOf(def.in).type)
        ? { out: alike(def.out) }
        : { in: alike(def.in) };
    default:
      return undefined;
  }
}

const copies = new WeakMap<Schema, { shown: Schema[]; copy: Schema }[]>();

/**
 * A copy of the schema that refuses, at any depth, the fields that it would have dropped. It still drops those that
 * one of `shown` has in the same place. An object that is declared loose stays so.
 */
export function knownFieldsOnly<Of extends Schema>(schema: Of, shown: Schema[] = []): Of {
  const made = copies.get(schema) ?? [];
  const earlier = made.find((it) => it.shown.length === shown.length && it.shown.every((one, n) => one === shown[n]));
  if (earlier) return earlier.copy as Of;
  const parts = closeParts(defOf(schema), shown);
  if (!parts) return schema;
  // Not a spread, which would call the getter of a default once and for all.
  const copy = z.clone(schema, z.core.util.mergeDefs(defOf(schema), parts) as Of['_zod']['def']);
  z.globalRegistry.add(copy, z.globalRegistry.get(schema) ?? {});
  copies.set(schema, [...made, { shown, copy }]);
  return copy;
}
