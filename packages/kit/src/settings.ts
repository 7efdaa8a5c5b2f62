import ms, { type StringValue } from 'ms';
import { z } from 'zod';

export type Env = Readonly<Record<string, string | undefined>>;

/** Starting again would not help: a person has to change something first. */
export class StartRefused extends Error {
  override readonly name = 'StartRefused';
}

/** Checks the named variables. An empty one counts as unset. Values never appear in the error. */
export function readSettings<Shape extends z.ZodRawShape>(shape: Shape, env: Env): z.output<z.ZodObject<Shape>> {
  const given = Object.fromEntries(Object.keys(shape).map((name) => [name, env[name] || undefined]));
  const parsed = z.object(shape).safeParse(given);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => {
    const name = String(path[0]);
    return given[name] === undefined ? `${name} is required` : `${name} is not valid: ${message}`;
  });
  throw new StartRefused([...new Set(faults)].join('\n'));
}

/** Gives its value to anything that carries the environment: a service, a transaction or a request. */
export type Setting<Value> = (context: { readonly env: Env }) => Value;

/** A value made once from checked variables. List it in the service's `settings` to have it checked at start. */
export function setting<Shape extends z.ZodRawShape, Value>(
  shape: Shape,
  make: (values: z.output<z.ZodObject<Shape>>) => Value,
): Setting<Value> {
  const made = new WeakMap<Env, { value: Value }>();
  return ({ env }) => {
    const entry = made.get(env) ?? { value: make(readSettings(shape, env)) };
    made.set(env, entry);
    return entry.value;
  };
}

/** A span of time such as `500ms`, `30s`, `10m` or `7d`, as milliseconds. */
export const duration = (fallback: StringValue): z.ZodType<number, string | undefined> =>
  z
    .string()
    .regex(/^\d{1,6}(\.\d+)?(ms|s|m|h|d)$/, 'expected a number and a unit, such as 500ms, 30s, 10m, 2h or 7d')
    .prefault(fallback)
    .transform((text) => Math.round(ms(text as StringValue)))
    .refine((span) => span > 0, 'must be longer than zero');

/** `a=1,b=2` as pairs. A name may repeat. */
export const namedValues = (value: z.ZodType<string, string>): z.ZodType<[string, string][], string | undefined> =>
  z
    .string()
    .prefault('')
    .transform((text) => text.split(',').flatMap((pair) => (pair.trim() ? [pair.trim().split(/=(.*)/, 2)] : [])))
    .pipe(z.array(z.tuple([z.string(), value], 'expected name=value pairs, separated by commas')));

/** The name of a setting that each service has for itself, such as TIFFIN_ORDER_DATABASE_PASSWORD. */
export const ownSetting = (service: string, name: string): string =>
  `TIFFIN_${service.toUpperCase().replaceAll('-', '_')}_${name}`;
