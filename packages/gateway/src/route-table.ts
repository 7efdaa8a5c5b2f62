import { patternOf, routeClashes, type ServedRoute } from '@tiffin/kit';

const PARAMETER = /\{\w+\}/;

/** `/api/orders/{id}/cancel` has the prefix `/api/orders`. */
const prefixOf = (path: string): string => path.replace(/\/\{.*/, '');

/** As a service's router does, it allows a slash at the end. */
function matcherFor(path: string): RegExp {
  const fixedParts = path.replace(/\/$/, '').split(PARAMETER);
  return new RegExp(`^${fixedParts.map((part) => part.replace(/\W/g, '\\$&')).join('[^/]+')}/?$`);
}

/** A digit for each segment, so that in sorted order a fixed segment comes before a parameter. */
const rankOf = (path: string): string =>
  path
    .split('/')
    .map((segment) => (!PARAMETER.test(segment) ? 0 : segment.replace(PARAMETER, '') ? 1 : 2))
    .join('');

/** Which service gets a request, given the routes that the services serve at one moment. */
export class RouteTable {
  readonly clashes: string[];
  /** The route that stands for each pattern. */
  readonly #byPattern = new Map<string, ServedRoute>();
  readonly #ranked: (ServedRoute & { readonly matcher: RegExp })[];
  readonly #byPrefix: Map<string, string>;

  /** Where services clash, the owner in the `previous` table keeps the route for as long as it serves it. */
  constructor(routes: readonly ServedRoute[], previous?: RouteTable) {
    this.clashes = routeClashes(routes);
    for (const route of routes) {
      const pattern = patternOf(route);
      const wasOwner = previous && previous.#byPattern.get(pattern)?.service === route.service;
      if (wasOwner || !this.#byPattern.has(pattern)) this.#byPattern.set(pattern, route);
    }
    this.#ranked = [...this.#byPattern.values()]
      .sort((a, b) => rankOf(a.path).localeCompare(rankOf(b.path)))
      .map((route) => ({ ...route, matcher: matcherFor(route.path) }));
    // Where services share a prefix, it goes to the one whose route is the nearest to it.
    const longestFirst = this.#ranked.toSorted((a, b) => b.path.split('/').length - a.path.split('/').length);
    this.#byPrefix = new Map(longestFirst.map(({ path, service }) => [prefixOf(path), service]));
  }

  /** The service with the most specific route that matches the method and the whole path. */
  ownerOf(method: string, path: string): string | undefined {
    const wanted = method === 'HEAD' ? 'GET' : method;
    return this.#ranked.find((route) => route.method === wanted && route.matcher.test(path))?.service;
  }

  /** For a request that matches no route: the service that is the most likely to have gained one for it since. */
  nearestTo(path: string): string | undefined {
    let service = this.#ranked.find(({ matcher }) => matcher.test(path))?.service;
    for (let prefix = path; prefix && !service; prefix = prefix.slice(0, Math.max(0, prefix.lastIndexOf('/')))) {
      service = this.#byPrefix.get(prefix);
    }
    return service;
  }
}
