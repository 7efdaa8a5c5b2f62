import { invalidRequest, noSuch } from './api-error.ts';
import type { Params } from './params.ts';
import type { Resource } from './resources.ts';

interface Page<T> {
  object: 'list';
  data: T[];
  has_more: boolean;
}

interface Slot<T> {
  readonly position: number;
  value: T;
}

/** The objects of one kind in creation order, indexed by ID and by the fields that its list filters on. */
export class Collection<T extends Resource> {
  readonly #name: string;
  readonly #isListed: ((value: T) => boolean) | undefined;
  readonly #all: Slot<T>[] = [];
  readonly #byId = new Map<string, Slot<T>>();
  readonly #indexes = new Map<keyof T & string, Map<unknown, Slot<T>[]>>();

  /** An indexed field keeps the value that it had when the object was created. */
  constructor(name: string, indexed: (keyof T & string)[] = [], isListed?: (value: T) => boolean) {
    this.#name = name;
    this.#isListed = isListed;
    for (const field of indexed) this.#indexes.set(field, new Map());
  }

  put(value: T): void {
    const known = this.#byId.get(value.id);
    if (known) {
      known.value = value;
      return;
    }
    const slot = { position: this.#all.length, value };
    this.#all.push(slot);
    this.#byId.set(value.id, slot);
    for (const [field, index] of this.#indexes) {
      const siblings = index.get(value[field]);
      if (siblings) siblings.push(slot);
      else if (value[field] !== null) index.set(value[field], [slot]);
    }
  }

  /** `param` is the parameter that names the object, if the path does not. */
  get(id: string, param?: string): T {
    return this.#slot(id, param).value;
  }

  find(id: string): T | undefined {
    return this.#byId.get(id)?.value;
  }

  has(field: keyof T & string, value: string): boolean {
    return this.#indexes.get(field)?.has(value) ?? false;
  }

  *all(): Iterable<T> {
    for (const slot of this.#all) yield slot.value;
  }

  where(field: keyof T & string, value: string): T[] {
    return (this.#indexes.get(field)?.get(value) ?? []).map((slot) => slot.value);
  }

  /** One page, newest first. `scope` holds filters that come from the path. */
  list(params: Params, scope: Partial<Record<keyof T, string>> = {}): Page<T> {
    const limit = params.limit();
    const { slots, matches } = this.#candidates(params, scope);
    const { from, to } = createdRange(params);
    let start = firstWhere(slots, (slot) => slot.value.created >= from);
    let end = firstWhere(slots, (slot) => slot.value.created > to);

    const olderThan = this.#cursor(params, 'starting_after');
    const newerThan = this.#cursor(params, 'ending_before');
    if (olderThan && newerThan) throw invalidRequest('Pass only one of starting_after and ending_before.');
    if (olderThan)
      end = Math.min(
        end,
        firstWhere(slots, (slot) => slot.position >= olderThan.position),
      );
    if (newerThan)
      start = Math.max(
        start,
        firstWhere(slots, (slot) => slot.position > newerThan.position),
      );

    const found: T[] = [];
    for (let step = 0; step < end - start && found.length <= limit; step += 1) {
      const { value } = slots[newerThan ? start + step : end - 1 - step] as Slot<T>;
      if (matches(value)) found.push(value);
    }
    const page = found.slice(0, limit);
    return { object: 'list', data: newerThan ? page.reverse() : page, has_more: found.length > limit };
  }

  /** The shortest index that holds every match, and the test of a match. A page reads it only as far as it must. */
  #candidates(
    params: Params,
    scope: Partial<Record<keyof T, string>>,
  ): { slots: Slot<T>[]; matches: (value: T) => boolean } {
    let slots = this.#all;
    const tests = this.#isListed ? [this.#isListed] : [];
    for (const [field, index] of this.#indexes) {
      const wanted = scope[field] ?? params.text(field);
      if (wanted === undefined) continue;
      tests.push((value) => value[field] === wanted);
      const indexed = index.get(wanted) ?? [];
      if (indexed.length < slots.length) slots = indexed;
    }
    return { slots, matches: (value) => tests.every((holds) => holds(value)) };
  }

  #cursor(params: Params, name: string): Slot<T> | undefined {
    const id = params.text(name);
    return id === undefined ? undefined : this.#slot(id, name);
  }

  #slot(id: string, param: string | undefined): Slot<T> {
    const slot = this.#byId.get(id);
    if (slot) return slot;
    throw noSuch(this.#name, id, param);
  }
}

function createdRange(params: Params): { from: number; to: number } {
  const exact = params.integer('created');
  return {
    from: exact ?? Math.max(params.integer('created[gte]') ?? 0, (params.integer('created[gt]') ?? -1) + 1),
    to: exact ?? Math.min(params.integer('created[lte]') ?? Infinity, (params.integer('created[lt]') ?? Infinity) - 1),
  };
}

/** Binary search, for a test that fails on a prefix of `items` and holds on the rest. */
function firstWhere<T>(items: T[], holds: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
