import type { Account } from './account.ts';
import { laterChange } from './refunds.ts';
import { nowSeconds, type Resource } from './resources.ts';

const DELAY_SECONDS = 3;

/** Plays the bank for the cards whose refunds settle or fail a few seconds after they are made. */
export class LateRefunds {
  readonly #account: Account;
  readonly #waiting = new Set<string>();

  constructor(account: Account) {
    this.#account = account;
    for (const refund of account.refunds.all()) this.#notice(refund);
    account.watch((resource) => this.#notice(resource));
  }

  runOnce(): void {
    if (this.#account.faults.holdRefunds) return;
    for (const id of this.#waiting) {
      const refund = this.#account.refunds.get(id);
      if (refund.created + DELAY_SECONDS > nowSeconds()) return;
      laterChange(this.#account, refund)?.(this.#account, id);
      this.#account.commit();
    }
  }

  #notice(resource: Resource): void {
    if (resource.object !== 'refund') return;
    if (laterChange(this.#account, resource)) this.#waiting.add(resource.id);
    else this.#waiting.delete(resource.id);
  }
}
