import { join } from 'node:path';
import { noSuch } from './api-error.ts';
import { Balance } from './balance.ts';
import { Collection } from './collection.ts';
import { noFaults } from './faults.ts';
import { RateLimits } from './rate-limits.ts';
import { IdempotencyKeys, type KeyedAnswer } from './idempotency.ts';
import { Journal } from './journal.ts';
import { LateWrites } from './late-writes.ts';
import { OldJournal } from './old-journal.ts';
import type {
  AccountLink,
  BalanceTransaction,
  ConnectedAccount,
  Customer,
  Dispute,
  PaymentIntent,
  PaymentMethod,
  Payout,
  Platform,
  Refund,
  Resource,
  Topup,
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
  readonly connectedAccounts = new Collection<ConnectedAccount>('account');
  readonly accountLinks = new Collection<AccountLink>('account link');
  readonly customers = new Collection<Customer>('customer', [], (customer) => !customer.deleted);
  readonly paymentMethods = new Collection<PaymentMethod>('PaymentMethod');
  readonly paymentIntents = new Collection<PaymentIntent>('payment_intent', ['customer']);
  readonly refunds = new Collection<Refund>('refund', ['payment_intent']);
  readonly transfers = new Collection<Transfer>('transfer', ['transfer_group', 'destination']);
  readonly reversals = new Collection<TransferReversal>('transfer_reversal', ['transfer']);
  readonly disputes = new Collection<Dispute>('dispute', ['payment_intent', 'charge']);
  readonly topups = new Collection<Topup>('topup', ['currency']);
  readonly payouts = new Collection<Payout>('payout');
  readonly transactions = new Collection<BalanceTransaction>('balance transaction', ['currency', 'type', 'source']);
  readonly balance = new Balance();
  readonly events = new Collection<WebhookEvent>('event', ['type']);
  readonly keys = new IdempotencyKeys();
  readonly faults = noFaults();
  readonly rateLimits = new RateLimits();
  readonly lateWrites = new LateWrites();
  /** The default account's, in lower case. */
  readonly currency: string | undefined;
  platform: Platform | undefined;

  readonly #capturedByCharge = new Map<string | null, PaymentIntent>();
  readonly #watchers: ((resource: Resource) => void)[] = [];
  #journal: Journal<Entry> | undefined;
  #staged: Resource[] = [];

  private constructor(currency?: string) {
    this.currency = currency?.toLowerCase();
  }

  static async open(dataDir: string, currency?: string): Promise<Account> {
    const account = new Account(currency);
    const old = new OldJournal((id) => account.transactions.find(id) !== undefined);
    account.#journal = await Journal.open<Entry>(join(dataDir, 'journal.jsonl'), (entry) =>
      account.#apply({ ...entry, saved: old.complete(entry.saved, entry.answer?.at) }),
    );
    return account;
  }

  capturedIntent(charge: string): PaymentIntent {
    const intent = this.#capturedByCharge.get(charge);
    if (intent) return intent;
    throw noSuch('charge', charge);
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
        if ('requirements' in resource) return this.connectedAccounts.put(resource);
        this.platform = resource;
        return;
      case 'account_link':
        return this.accountLinks.put(resource);
      case 'customer':
        return this.customers.put(resource);
      case 'payment_method':
        return this.paymentMethods.put(resource);
      case 'payment_intent':
        if (resource.status === 'succeeded') this.#capturedByCharge.set(resource.latest_charge, resource);
        return this.paymentIntents.put(resource);
      case 'refund':
        return this.refunds.put(resource);
      case 'transfer':
        return this.transfers.put(resource);
      case 'transfer_reversal':
        return this.reversals.put(resource);
      case 'dispute':
        return this.disputes.put(resource);
      case 'topup':
        return this.topups.put(resource);
      case 'payout':
        return this.payouts.put(resource);
      case 'balance_transaction':
        this.balance.count(resource, this.transactions.find(resource.id));
        return this.transactions.put(resource);
      case 'event':
        return this.events.put(resource);
    }
  }
}
