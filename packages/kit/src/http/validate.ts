import type { z } from 'zod';
import { compiled } from '../compiled.ts';
import { Problem } from '../problem.ts';

interface Fault {
  readonly path: readonly PropertyKey[];
  readonly message: string;
}

/** PostgreSQL cannot store a NUL or half a surrogate pair, whatever a field's own schema allows. */
function unstorable(value: unknown, path: PropertyKey[] = [], faults: Fault[] = []): Fault[] {
  if (typeof value === 'string' && (value.includes('\0') || !value.isWellFormed())) {
    faults.push({ path: [...path], message: 'has a NUL or is not valid Unicode' });
  } else if (typeof value === 'object' && value !== null) {
    for (const name of Object.keys(value)) {
      path.push(name);
      unstorable(Reflect.get(value, name), path, faults);
      path.pop();
    }
  }
  return faults;
}

const KINDS: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

const FORMATS: Readonly<Record<string, string>> = {
  date: 'a date such as 2030-12-31',
  datetime: 'a time such as 2030-12-31T17:30:00Z',
  guid: 'a UUID',
  uuid: 'a UUID',
  url: 'a URL',
};

function mustBeWithin(side: string, limit: number | bigint, origin: string): string | undefined {
  if (origin === 'string') return `must have ${side} ${limit} ${limit === 1 ? 'character' : 'characters'}`;
  if (origin === 'array') return `must have ${side} ${limit} ${limit === 1 ? 'entry' : 'entries'}`;
  return origin === 'number' || origin === 'int' ? `must be ${side} ${limit}` : undefined;
}

const mustBe = (what: string | undefined): string | undefined => what && `must be ${what}`;

/** Words that follow a field's name. A schema's own message comes before these, and zod's after. */
function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is required' : mustBe(KINDS[issue.expected]);
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return 'must not be empty';
      return mustBeWithin(issue.exact ? 'exactly' : issue.inclusive ? 'at least' : 'over', issue.minimum, issue.origin);
    case 'too_big':
      return mustBeWithin(issue.exact ? 'exactly' : issue.inclusive ? 'at most' : 'under', issue.maximum, issue.origin);
    case 'invalid_value':
      return mustBe(`${issue.values.length > 1 ? 'one of ' : ''}${issue.values.map(String).join(', ')}`);
    case 'invalid_format':
      return mustBe(FORMATS[issue.format]);
    default:
      return undefined;
  }
}

const UNKNOWN = 'is not a known field';
const MAX_FAULTS = 10;

/** An unknown field is named, also where it is all that keeps a value from fitting one of a union's forms. */
function faultsOf(issue: z.core.$ZodIssue): Fault[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.slice(0, MAX_FAULTS).map((name) => ({ path: [...issue.path, name], message: UNKNOWN }));
  }
  if (issue.code !== 'invalid_union') return [issue];
  const [nearest] = issue.errors
    .map((issues) => issues.flatMap(faultsOf))
    .filter((faults) => faults.every(({ message }) => message === UNKNOWN))
    .toSorted((a, b) => a.length - b.length);
  return nearest?.map(({ path, message }) => ({ path: [...issue.path, ...path], message })) ?? [issue];
}

export function validate(schema: z.ZodType | undefined, value: unknown, part: 'path' | 'query' | 'body'): unknown {
  if (!schema) return undefined;
  const parsed = compiled(schema).safeParse(value, { error: plainWords });
  const faults: Fault[] = parsed.success ? unstorable(parsed.data) : parsed.error.issues.flatMap(faultsOf);
  if (faults.length === 0) return parsed.data;
  // A misspelt name comes first, since it explains the field that is missing.
  const errors = [...faults.filter((it) => it.message === UNKNOWN), ...faults.filter((it) => it.message !== UNKNOWN)]
    .slice(0, MAX_FAULTS)
    .map(({ path, message }) => ({ field: path.join('.').slice(0, 200) || part, message }));
  const causes = errors.map(({ field, message }) => `${field}: ${message}`).join('; ');
  throw new Problem(400, 'invalid_request', `The ${part} is not valid. ${causes}.`, { errors });
}
