import type { Logger, OpenApiPaths, ServedRoute } from '@tiffin/kit';
import { RouteTable } from './route-table.ts';

const routesIn = (service: string, paths: OpenApiPaths): ServedRoute[] =>
  Object.entries(paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => ({ service, method: method.toUpperCase(), path })),
  );

/** What each service serves. The gateway asks the services, so a new route needs no change here. */
export class Directory {
  readonly #urls: ReadonlyMap<string, readonly URL[]>;
  readonly #described = new Map<string, OpenApiPaths>();
  readonly #log: Logger;
  #table = new RouteTable([]);

  constructor(urls: ReadonlyMap<string, readonly URL[]>, log: Logger) {
    this.#urls = urls;
    this.#log = log;
  }

  /** Services that have not yet said what they serve. */
  get unheard(): string[] {
    return [...this.#urls.keys()].filter((service) => !this.#described.has(service));
  }

  get clashes(): string[] {
    return this.#table.clashes;
  }

  get paths(): OpenApiPaths {
    const all: OpenApiPaths = {};
    for (const service of this.#urls.keys()) {
      for (const [path, operations] of Object.entries(this.#described.get(service) ?? {}))
        all[path] = { ...all[path], ...operations };
    }
    return all;
  }

  /**
   * A request that matches no route goes to the nearest service, which may have been upgraded since it was asked, and
   * otherwise answers 404. But while a service is unheard, the route may be one of its own.
   */
  ownerOf(method: string, path: string): string | undefined {
    return this.#table.ownerOf(method, path) ?? (this.unheard.length > 0 ? undefined : this.#table.nearestTo(path));
  }

  /** A service that does not answer keeps the paths that it had. */
  async refresh(services: Iterable<string> = this.#urls.keys()): Promise<void> {
    await Promise.allSettled([...services].map((service) => this.#ask(service)));
  }

  async #ask(service: string): Promise<void> {
    const replicas = (this.#urls.get(service) ?? []).map(async (base) => {
      const response = await fetch(new URL(`/openapi/${service}`, base), { signal: AbortSignal.timeout(3000) });
      const text = await response.text();
      if (!response.ok) throw new Error(`${service} answered ${response.status}`);
      return JSON.parse(text) as OpenApiPaths;
    });
    this.#described.set(service, await Promise.any(replicas));
    const before = this.#table;
    this.#table = new RouteTable(
      [...this.#described].flatMap(([owner, paths]) => routesIn(owner, paths)),
      before,
    );
    // Never fatal: while a route moves in a rolling upgrade, both of its services serve it.
    for (const clash of this.clashes) if (!before.clashes.includes(clash)) this.#log.warn({ clash }, 'routes clash');
  }
}
