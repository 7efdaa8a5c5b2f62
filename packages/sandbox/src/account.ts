import { join } from 'node:path';
import { Collection } from './collection.ts';
import { noFaults } from './faults.ts';
import { IdempotencyKeys, type KeyedAnswer } from './idempotency.ts';
import { Journal } from './journal.ts';
import { LateWrites } from './late-writes.ts';
import type {
  Customer,
  PaymentIntent,
  PaymentMethod,
  Platform,
  Refund,
  Resource,
  Transfer,
  TransferReversal,
  WebhookEvent,
} from './resources.ts';

/** One request's effects. An answer without a body answered with the last of `saved`. */
interface Entry {
  saved: Resource[];
  answer?: Omit<KeyedAnswer, 'body'> & { body?: object };
  forgetKeys?: true;
}

/** All that the sandbox knows. Changes are staged by `save`, and take effect together once `commit` has journaled them. */
export class Account {
  readonly customers = new Collection<Customer>('customer', [], (customer) => !customer.deleted);
  readonly paymentMethods = new Collection<PaymentMethod>('PaymentMethod');
  readonly paymentIntents = new Collection<PaymentIntent>('payment_intent', ['customer']);
  readonly refunds = new Collection<Refund>('refund', ['payment_intent']);
  readonly transfers = new Collection<Transfer>('transfer', ['transfer_group', 'destination']);
  readonly reversals = new Collection<TransferReversal>('transfer_reversal', ['transfer']);
  readonly events = new Collection<WebhookEvent>('event', ['type']);
  readonly keys = new IdempotencyKeys();
  readonly faults = noFaults();
  readonly lateWrites = new LateWrites();
  /** The default account's, in lower case. */
  readonly currency: string | undefined;
  platform: Platform | undefined;

  readonly #watchers: ((resource: Resource) => void)[] = [];
  #journal: Journal<Entry> | undefined;
  #staged: Resource[] = [];

  private constructor(currency?: string) {
    this.currency = currency?.toLowerCase();
  }

  static async open(dataDir: string, currency?: string): Promise<Account> {
    const account = new Account(currency);
    account.#journal = await Journal.open<Entry>(join(dataDir, 'journal.jsonl'), (entry) => account.#apply(entry));
    return account;
  }

  save<T extends Resource>(resource: T): T {
    this.#staged.push(resource);
    return resource;
  }

  discard(): void {
    this.#staged = [];
  }

  commit(answer?: KeyedAnswer): void {
    const saved = this.#staged;
    this.#staged = [];
    if (saved.length === 0 && !answer) return;
    this.#write({ saved, answer: answer && answer.body === saved.at(-1) ? { ...answer, body: undefined } : answer });
    for (const resource of saved) for (const watcher of this.#watchers) watcher(resource);
  }

  forgetKeys(): void {
    this.#write({ saved: [], forgetKeys: true });
  }

  /** Calls `watcher` with every object committed from now on. */
  watch(watcher: (resource: Resource) => void): void {
    this.#watchers.push(watcher);
  }

  close(): void {
    this.lateWrites.stop();
    this.#journal?.close();
    this.#journal = undefined;
  }

  #write(entry: Entry): void {
    if (!this.#journal) throw new Error('The sandbox is closed');
    this.#journal.append(entry);
    this.#apply(entry);
  }

  #apply({ saved, answer, forgetKeys }: Entry): void {
    for (const resource of saved) this.#put(resource);
    if (answer) this.keys.remember({ ...answer, body: answer.body ?? saved.at(-1) ?? {} });
    if (forgetKeys) this.keys.forgetAll();
  }

  #put(resource: Resource): void {
    switch (resource.object) {
      case 'account':
        this.platform = resource;
        return;
      case 'customer':
        return this.customers.put(resource);
      case 'payment_method':
        return this.paymentMethods.put(resource);
      case 'payment_intent':
        return this.paymentIntents.put(resource);
      case 'refund':
        return this.refunds.put(resource);
      case 'transfer':
        return this.transfers.put(resource);
      case 'transfer_reversal':
        return this.reversals.put(resource);
      case 'event':
        return this.events.put(resource);
    }
  }
}
