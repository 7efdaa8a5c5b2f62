/** Requests a second. */
export interface Limits {
  readonly inAll: number;
  readonly perEndpoint: number;
}

export const NO_LIMITS: Limits = { inAll: Infinity, perEndpoint: Infinity };

/** Time that went unused counts for this long, so that the calls of a lone order do not wait for each other. */
const CREDIT_MS = 200;
/** More than this much work at hand would only wait here, where no other replica can take it. */
const QUEUE_SECONDS = 2;

/** After a 429 the rate is found by trial: it starts no lower than Stripe's usual limit, falls fast and rises slowly. */
const TRIAL = { start: 25, fall: 0.85, rise: 0.05, fallEveryMs: 250, forgetAfterMs: 15_000 };

/** Spaces requests evenly. Times are by the monotonic clock. */
class Gate {
  #nextAt = -Infinity;

  get nextAt(): number {
    return this.#nextAt;
  }

  pass(now: number, perSecond: number): void {
    this.#nextAt = Math.max(this.#nextAt, now - CREDIT_MS) + 1000 / perSecond;
  }
}

class Endpoint extends Gate {
  #found = Infinity;
  #refusedAt = -Infinity;
  #takenAt = -Infinity;
  #second = { since: -Infinity, taken: 0 };

  /** What Stripe seems to allow, if it has lately refused a request. */
  allowed(now: number): number {
    return now - this.#refusedAt < TRIAL.forgetAfterMs ? this.#found : Infinity;
  }

  noteTaken(now: number): void {
    if (now - this.#second.since > 1000) this.#second = { since: now, taken: 0 };
    this.#second.taken++;
    this.#takenAt = now;
    this.#found += TRIAL.rise;
  }

  noteRefused(now: number, limit: number): void {
    if (now - this.#refusedAt < TRIAL.fallEveryMs) return;
    const tried = Math.min(limit, this.allowed(now));
    if (tried === Infinity) this.#found = Math.max(TRIAL.start, this.#second.taken);
    // Going slower does not help at an endpoint that takes nothing.
    else this.#found = this.#takenAt > this.#refusedAt ? Math.max(1, tried * TRIAL.fall) : tried;
    this.#refusedAt = now;
    this.pass(now + CREDIT_MS, this.#found);
  }
}

interface Waiter {
  readonly endpoint: Endpoint;
  readonly rank: number;
  readonly go: () => void;
}

/** Lets one replica's requests go at a rate that Stripe takes. */
export class Pacer {
  /** This replica's part. */
  limits: Limits;
  readonly #all = new Gate();
  readonly #endpoints = new Map<string, Endpoint>();
  #waiting: Waiter[] = [];
  #timer?: NodeJS.Timeout;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  /** Resolves when the request may go. `rank` is a time by the monotonic clock, and the earliest goes first. */
  turn(endpoint: string, rank: number): Promise<void> {
    return new Promise((go) => {
      const place = this.#waiting.findLastIndex((other) => other.rank <= rank) + 1;
      this.#waiting.splice(place, 0, { endpoint: this.#endpoint(endpoint), rank, go });
      this.#release();
    });
  }

  noteAnswer(endpoint: string, wasRefused: boolean): void {
    if (wasRefused) this.#endpoint(endpoint).noteRefused(performance.now(), this.limits.perEndpoint);
    else this.#endpoint(endpoint).noteTaken(performance.now());
  }

  /** How many more requests could go soon. An endpoint that is far slower than the rest cannot take all the room. */
  get room(): number {
    const now = performance.now();
    const endpoints = [...this.#endpoints.values()];
    const limit = Math.min(this.limits.inAll, this.limits.perEndpoint);
    if (limit === Infinity && endpoints.every((endpoint) => endpoint.allowed(now) === Infinity)) return Infinity;
    const taken = endpoints.map((endpoint) => {
      const waiting = this.#waiting.filter((waiter) => waiter.endpoint === endpoint && waiter.rank <= now);
      return Math.min(waiting.length, 2 * QUEUE_SECONDS * endpoint.allowed(now));
    });
    const all = QUEUE_SECONDS * (limit === Infinity ? TRIAL.start : limit);
    return Math.max(0, Math.ceil(taken.reduce((left, count) => left - count, all)));
  }

  #endpoint(name: string): Endpoint {
    const endpoint = this.#endpoints.get(name) ?? new Endpoint();
    this.#endpoints.set(name, endpoint);
    return endpoint;
  }

  #release(): void {
    const now = performance.now();
    const opensAt = ({ endpoint }: Waiter): number => Math.max(endpoint.nextAt, this.#all.nextAt);
    this.#waiting = this.#waiting.filter((waiter) => {
      if (opensAt(waiter) > now) return true;
      this.#all.pass(now, this.limits.inAll);
      waiter.endpoint.pass(now, Math.min(this.limits.perEndpoint, waiter.endpoint.allowed(now)));
      waiter.go();
      return false;
    });
    clearTimeout(this.#timer);
    if (this.#waiting.length === 0) return;
    const soonest = this.#waiting.reduce((least, waiter) => Math.min(least, opensAt(waiter)), Infinity);
    this.#timer = setTimeout(() => this.#release(), Math.ceil(soonest - now));
  }
}
