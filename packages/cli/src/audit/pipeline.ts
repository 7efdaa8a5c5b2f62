import { setTimeout as delay } from 'node:timers/promises';
import type { pipelineView } from '@tiffin/kit';
import type { z } from 'zod';
import type { ApiClient } from '../client.ts';
import type { Finding } from './check.ts';

type View = z.infer<typeof pipelineView>;

/** Knows whether messages are still on their way to the services. */
export class Pipeline {
  readonly #operator: ApiClient;
  readonly #services: string[];
  readonly #graceMs: number;
  readonly #stalled = new Map<string, number>();

  constructor(operator: ApiClient, services: string[], graceMs: number) {
    [this.#operator, this.#services, this.#graceMs] = [operator, services, graceMs];
  }

  #read(service: string): Promise<View> {
    return this.#operator.get(`/api/pipeline/${service}`);
  }

  /** Waits until each service has had all that was sent by now, or has stopped moving. Gives the keys being retried. */
  async catchUp(): Promise<Set<string>> {
    const waiting = this.#services.map(async (service) => {
      let view = await this.#read(service);
      const target = view.now;
      for (let movedAt = Date.now(); view.receivedUpTo < target && this.#stalled.get(service) !== view.receivedUpTo;) {
        await delay(250);
        const before = view.receivedUpTo;
        view = await this.#read(service);
        if (view.receivedUpTo > before) movedAt = Date.now();
        if (Date.now() - movedAt > this.#graceMs) this.#stalled.set(service, view.receivedUpTo);
      }
      if (view.receivedUpTo >= target) this.#stalled.delete(service);
      return view.waiting;
    });
    return new Set((await Promise.all(waiting)).flat());
  }

  async findings(): Promise<Finding[]> {
    const overdue = this.#services.map(async (service) =>
      (await this.#read(service)).overdue.map(({ kind, key, what }) => ({
        kind: kind === 'dead_letter' ? kind : `overdue_${kind}`,
        subject: key,
        detail: `In ${service}, ${what}.`,
      })),
    );
    const stalled = [...this.#stalled].map(([service, since]) => ({
      kind: 'messages_missing',
      subject: `service ${service}`,
      detail: `An event sent after ${new Date(since).toISOString()} has not arrived.`,
    }));
    return [...(await Promise.all(overdue)).flat(), ...stalled];
  }
}
