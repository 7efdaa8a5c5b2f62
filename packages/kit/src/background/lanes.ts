import { LRUCache } from 'lru-cache';
import type { Service } from '../core/service.ts';
import type { Queries } from '../database/queries.ts';

/** How soon a busy replica finds a retry that has come due, or a call that another replica left. */
const LIST_EVERY_MS = 1000;

/** It steps from lane to lane in the index, so the length of a backlog costs nothing. */
async function listLanes(db: Queries): Promise<string[]> {
  const rows = await db.all<{ lane: string }>`
    with recursive lanes (lane) as (
      select min(lane) from kit.outside_calls
      union all
      select (select min(lane) from kit.outside_calls where lane > lanes.lane) from lanes where lane is not null)
    select lane from lanes where lane is not null`;
  return rows.map(({ lane }) => lane);
}

/** Shares a replica's workers among the lanes of its best-effort calls. */
export class Lanes {
  readonly #busy = new Set<string>();
  /** Those whose latest attempt here failed. */
  readonly #failing = new LRUCache<string, true>({ max: 100_000 });
  /** Those that may have a call to start. Between two listings, no other lane costs anything. */
  readonly #candidates = new Set<string>();
  #listedAt = -Infinity;

  consider(lane: string): void {
    this.#candidates.add(lane);
  }

  enter(lane: string): void {
    this.#busy.add(lane);
  }

  leave(lane: string, failed: boolean): void {
    this.#busy.delete(lane);
    this.consider(lane);
    if (failed) this.#failing.set(lane, true);
    else this.#failing.delete(lane);
  }

  /** The positions of the calls to start. Failing lanes start none while half of the workers are busy. */
  async next(db: Queries, names: string[], workers: { all: number; busy: number }): Promise<number[]> {
    const due = await db.all<{ lane: string; position: number }>`
      select lanes.lane, position
      from unnest(${await this.#takeCandidates(db)}::text[]) as lanes (lane), lateral (
        select position, due_at from kit.outside_calls
        where lane = lanes.lane and name = any(${names}) order by lane, due_at, position limit 1) as head
      where (due_at <= now()) is true
      order by due_at`;
    for (const { lane } of due) this.consider(lane);
    const sound = due.filter(({ lane }) => !this.#failing.has(lane)).slice(0, workers.all - workers.busy);
    const room = Math.max(0, Math.ceil(workers.all / 2) - workers.busy - sound.length);
    const failing = due.filter(({ lane }) => this.#failing.has(lane)).slice(0, room);
    return [...sound, ...failing].map(({ position }) => position);
  }

  async #takeCandidates(db: Queries): Promise<string[]> {
    if (this.#candidates.size === 0 || performance.now() - this.#listedAt >= LIST_EVERY_MS) {
      this.#listedAt = performance.now();
      for (const lane of await listLanes(db)) this.consider(lane);
    }
    const free = [...this.#candidates].filter((lane) => !this.#busy.has(lane));
    this.#candidates.clear();
    return free;
  }
}

const byService = new WeakMap<Service, Lanes>();

export function lanesOf(service: Service): Lanes {
  const lanes = byService.get(service) ?? new Lanes();
  byService.set(service, lanes);
  return lanes;
}
