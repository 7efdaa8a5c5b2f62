import type { ApiClient, StackAccess } from '@tiffin/client';
import { seedRiderTerms } from './demo-data.ts';

const MAX_RIDERS = 2000;

/** The callers that a demo plays, and the riders that it has brought online. */
export class DemoCallers {
  readonly #stack: StackAccess;
  readonly #clients = new Map<string, Promise<ApiClient>>();
  readonly #riders: string[] = [];

  constructor(stack: StackAccess) {
    this.#stack = stack;
  }

  as(role: string, id: string): Promise<ApiClient> {
    const client = this.#clients.get(`${role} ${id}`) ?? this.#stack.as(role, id);
    this.#clients.set(`${role} ${id}`, client);
    return client;
  }

  get operator(): Promise<ApiClient> {
    return this.as('operator', 'tiffin-demo');
  }

  /** One of the demo's own who had no job a moment ago. */
  async freeRider(): Promise<string> {
    for await (const { id } of (await this.operator).items<{ id: string }>('/api/riders?available=true&busy=false'))
      if (this.#riders.includes(id)) return id;
    await this.addRider();
    return `demo-rider-${this.#riders.length}`;
  }

  async addRider(): Promise<void> {
    if (this.#riders.length === MAX_RIDERS) return;
    const id = `demo-rider-${this.#riders.length + 1}`;
    this.#riders.push(id);
    await seedRiderTerms(await this.operator, id);
    await this.#setAvailable(id, true);
  }

  /** Nobody plays the riders after the demo, so they must not be given more orders. */
  async takeRidersOffline(): Promise<void> {
    for (const id of this.#riders.splice(0)) await this.#setAvailable(id, false);
  }

  async #setAvailable(id: string, available: boolean): Promise<void> {
    await (await this.as('rider', id)).put(`/api/riders/${id}`, { available });
  }
}
