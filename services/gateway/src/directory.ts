import type { OpenApiPaths } from '@tiffin/kit';

/** `/api/orders/{id}/cancel` is routed by `/api/orders`. */
const fixedPart = (path: string): string => path.replace(/\/\{.*/, '');

/** Which service answers which path. It is learnt from the services, so a new route needs no change here. */
export class Directory {
  readonly #urls: ReadonlyMap<string, readonly URL[]>;
  readonly #described = new Map<string, OpenApiPaths>();
  #owners = new Map<string, string>();

  constructor(urls: ReadonlyMap<string, readonly URL[]>) {
    this.#urls = urls;
  }

  /** Services that have not yet said what they serve. */
  get unheard(): string[] {
    return [...this.#urls.keys()].filter((service) => !this.#described.has(service));
  }

  get paths(): OpenApiPaths {
    return Object.assign({}, ...[...this.#urls.keys()].map((service) => this.#described.get(service)));
  }

  ownerOf(path: string): string | undefined {
    for (let prefix = path; prefix; prefix = prefix.slice(0, Math.max(0, prefix.lastIndexOf('/')))) {
      const owner = this.#owners.get(prefix);
      if (owner) return owner;
    }
    return undefined;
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
    this.#owners = new Map(
      [...this.#described].flatMap(([owner, paths]) => Object.keys(paths).map((path) => [fixedPart(path), owner])),
    );
  }
}
