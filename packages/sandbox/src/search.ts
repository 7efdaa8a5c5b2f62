import { ParameterError } from './api-error.ts';
import type { Params } from './params.ts';
import type { Customer, PaymentIntent } from './resources.ts';

const QUOTED = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const CLAUSE = new RegExp(String.raw`metadata\[(${QUOTED})\]:(${QUOTED})`, 'gs');
const MAX_CLAUSES = 10;

type Searchable = Customer | PaymentIntent;

interface SearchResult<T> {
  object: 'search_result';
  data: T[];
  has_more: boolean;
  next_page: string | null;
}

/** One page of the `objects` that match and are at least `lagMs` old, newest first. They are given oldest first. */
export function search<T extends Searchable>(objects: Iterable<T>, params: Params, lagMs: number): SearchResult<T> {
  const matches = parseQuery(params.required('query'));
  const limit = params.limit();
  const page = params.text('page');
  const all = [...objects];
  const end = page === undefined ? all.length : all.findIndex(({ id }) => tokenAfter(id) === page);
  if (end === -1) throw new ParameterError('parameter_invalid', 'page', 'Invalid page: use a next_page value.');

  const indexed = ({ created }: T): boolean => lagMs === 0 || (created + 1) * 1000 + lagMs <= Date.now();
  const found = all.slice(0, end).filter((object) => matches(object) && indexed(object));
  const data = found.slice(-limit).reverse();
  const last = found.length > limit ? data.at(-1) : undefined;
  return { object: 'search_result', data, has_more: last !== undefined, next_page: last ? tokenAfter(last.id) : null };
}

const tokenAfter = (id: string): string => Buffer.from(id).toString('base64url');

const unquote = (text = ''): string => text.slice(1, -1).replace(/\\(.)/gs, '$1');

/** As at Stripe, a value matches whatever its case, and a query cannot mix AND with OR. */
function parseQuery(query: string): (object: Searchable) => boolean {
  const clauses = [...query.matchAll(CLAUSE)].map(([, key, value]) => {
    const [name, wanted] = [unquote(key), unquote(value).toLowerCase()];
    return ({ metadata }: Searchable) => Object.hasOwn(metadata, name) && metadata[name]?.toLowerCase() === wanted;
  });
  const shape = query.replace(CLAUSE, '#').trim();
  if (clauses.length <= MAX_CLAUSES && clauses.length === shape.split('#').length - 1) {
    if (/^#(\s+(AND\s+)?#)*$/i.test(shape)) return (object) => clauses.every((holds) => holds(object));
    if (/^#(\s+OR\s+#)+$/i.test(shape)) return (object) => clauses.some((holds) => holds(object));
  }
  const message = `The sandbox searches by up to ${MAX_CLAUSES} of metadata['key']:'value', joined by AND or by OR.`;
  throw new ParameterError('parameter_invalid', 'query', message);
}
