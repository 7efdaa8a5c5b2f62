// A URL that carries its path's pattern in its type, so that the compiler knows its methods, bodies and answers.
import type { Paths as ServicePaths } from './schema.d.ts';

interface Paths extends ServicePaths {
  '/api/openapi.json': { parameters: object; get: { answer: { paths: Record<string, unknown> } } };
}

type Path = keyof Paths;
type Method = 'get' | 'put' | 'post' | 'patch' | 'delete';

export type ApiUrl<P extends Path> = string & { readonly pattern: P };
export type PathWith<M extends Method> = { [P in Path]: M extends keyof Paths[P] ? P : never }[Path];

/** Those in the path and those in the query. */
export type ParametersOf<P extends Path> = Paths[P]['parameters'];

type Operation<P extends Path, M extends Method> = Paths[P][M & keyof Paths[P]];

export type Answer<P extends Path, M extends Method = 'get'> =
  Operation<P, M> extends { answer: infer Value } ? Value : never;

export type Body<P extends Path, M extends Method> = Operation<P, M>['body' & keyof Operation<P, M>];

/** A call's last argument: a required body, an optional one, or none. */
export type BodyArgument<P extends Path, M extends Method> = 'body' extends keyof Operation<P, M>
  ? undefined extends Body<P, M>
    ? [body?: Body<P, M>]
    : [body: Body<P, M>]
  : [];

/** Adds the parameters that have a value. */
export function withQuery<Url extends string>(url: Url, query: object): Url {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '');
  if (given.length === 0) return url;
  return `${url}${url.includes('?') ? '&' : '?'}${new URLSearchParams(given).toString()}` as Url;
}

/**
 * Fills in a pattern such as `/api/orders/{id}`, and puts the other parameters in the query.
 * For a pattern that the app has not used before, run `npm run api-types`.
 */
export function apiUrl<P extends Path>(
  pattern: P,
  ...[parameters]: object extends ParametersOf<P> ? [ParametersOf<P>?] : [ParametersOf<P>]
): ApiUrl<P> {
  const query: Record<string, unknown> = { ...parameters };
  const path = pattern.replace(/\{(\w+)\}/g, (_, name: string) => {
    const segment = encodeURIComponent(String(query[name]));
    delete query[name];
    return segment;
  });
  return withQuery(path, query) as ApiUrl<P>;
}
