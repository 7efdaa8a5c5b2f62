// These functions throw Stripe's own errors, which are not fit to log: see `holdIfRefused`.
import { currency } from '@tiffin/contracts';
import { setting, type CallAttempt, type Service } from '@tiffin/kit';
import {
  describeRefusal,
  fromStripeAmount,
  idOf,
  isRefusal,
  moveMoneyOnce,
  toStripeAmount,
  unlessMissing,
  type Stripe,
} from '@tiffin/stripe';
import { LRUCache } from 'lru-cache';
import { payeeOf, type PayeeIds } from '../ledger/payee.ts';
import { stripe } from '../stripe.ts';

/** Its amounts are in Tiffin's unit. */
export interface Transfer extends PayeeIds {
  readonly id: string;
  /** The payout's ID, if a run made the transfer. */
  readonly group: string | null;
  readonly destination: string;
  readonly amount: number;
  readonly reversed: number;
  readonly createdAt: string;
}

/** Version 0.1 stored none of the optional fields but `storeId`. */
export interface TransferOrder extends Partial<PayeeIds> {
  readonly payoutId: string;
  readonly destination: string;
  readonly amount: number;
  readonly claimedAt?: string;
  /** Stripe would replay its last refusal for lack of funds, so each takes a new idempotency key. */
  readonly refusals?: number;
}

export interface Refusal {
  readonly code: string;
  readonly message: string;
  readonly requestId?: string;
  readonly param?: string;
}

export type TransferResult = { readonly transfer: Transfer } | { readonly refusal: Refusal };

function toTransfer({ destination, ...transfer }: Stripe.Transfer): Transfer {
  return {
    id: transfer.id,
    group: transfer.transfer_group,
    storeId: transfer.metadata['storeId'] ?? null,
    riderId: transfer.metadata['riderId'] ?? null,
    destination: idOf(destination) ?? '',
    amount: fromStripeAmount(transfer.amount, transfer.currency),
    reversed: fromStripeAmount(transfer.amount_reversed, transfer.currency),
    createdAt: new Date(transfer.created * 1000).toISOString(),
  };
}

const inOurCurrency = (service: Service, transfers: Stripe.Transfer[]): Transfer[] =>
  transfers.filter((transfer) => transfer.currency === currency(service).toLowerCase()).map(toTransfer);

/** Makes the payout's one transfer, or finds it. Throws while the outcome is unknown. */
export async function sendTransfer(order: TransferOrder, attempt: CallAttempt): Promise<TransferResult> {
  const { payoutId, destination, refusals } = order;
  const payee = payeeOf(order);
  const { transfers } = stripe(attempt.service);
  const code = currency(attempt.service);
  const amount = toStripeAmount(order.amount, code);
  const params = { amount, currency: code.toLowerCase(), destination, transfer_group: payoutId };
  try {
    const transfer = await moveMoneyOnce(
      {
        key: refusals ? `${payoutId}:after-refusal-${refusals}` : payoutId,
        send: (options) =>
          transfers.create({ ...params, metadata: { payoutId, [`${payee.kind}Id`]: payee.id } }, options),
        async lookUp() {
          const { data } = await transfers.list({ transfer_group: payoutId, limit: 100 });
          return data.findLast((made) => made.amount === amount && made.destination === destination);
        },
      },
      attempt,
    );
    return { transfer: toTransfer(transfer) };
  } catch (error) {
    if (isRefusal(error)) return { refusal: describeRefusal(error) };
    throw error;
  }
}

/** What Stripe could transfer now. */
export async function availableAtStripe(service: Service): Promise<number> {
  const code = currency(service);
  const { available } = await stripe(service).balance.retrieve();
  return fromStripeAmount(available.find((funds) => funds.currency === code.toLowerCase())?.amount ?? 0, code);
}

/** The latest transfers to an account. One that does not exist has none. */
export async function transfersTo(service: Service, destination: string, limit: number): Promise<Transfer[]> {
  const list = stripe(service).transfers.list({ destination, limit: 100 });
  return inOurCurrency(service, (await list.autoPagingToArray({ limit }).catch(unlessMissing)) ?? []);
}

const HOUR_MS = 60 * 60 * 1000;

/** The calls of a large run ask for the same list together, and share a reading that is seconds old. */
const recentLists = setting({}, () => new LRUCache<number, Promise<Transfer[]>>({ max: 4, ttl: 10_000 }));

/** The transfers to any account, from at least an hour before `since` on. */
export function transfersSince(service: Service, since: Date): Promise<Transfer[]> {
  async function read(from: number): Promise<Transfer[]> {
    const all: Stripe.Transfer[] = [];
    for await (const it of stripe(service).transfers.list({ created: { gte: from / 1000 }, limit: 100 })) all.push(it);
    return inOurCurrency(service, all);
  }
  const from = (Math.floor(since.getTime() / HOUR_MS) - 1) * HOUR_MS;
  const list = recentLists(service).get(from) ?? read(from);
  recentLists(service).set(from, list, { noUpdateTTL: true });
  return list;
}

/** The time by Stripe's own clock, in epoch milliseconds, or undefined if its answer does not tell. */
export async function timeAtStripe(service: Service): Promise<number | undefined> {
  const { lastResponse } = await stripe(service).transfers.list({ limit: 1 });
  return Date.parse(lastResponse.headers['date'] ?? '') || undefined;
}

interface TransferPage {
  readonly transfers: Transfer[];
  /** Where the next page starts, if there is one. */
  readonly next?: string;
}

/** Transfers that were made, or reversed, from `since` on, in epoch milliseconds. Newest first. */
export async function listTransfers(
  service: Service,
  list: 'made' | 'reversed',
  since: number,
  after?: string,
): Promise<TransferPage> {
  const params = { created: { gte: Math.floor(since / 1000) }, starting_after: after, limit: 100 };
  const client = stripe(service);
  const { data, has_more: more } = await (list === 'made'
    ? client.transfers.list(params)
    : client.events.list({ ...params, type: 'transfer.reversed' }));
  const found = data.flatMap((item) => {
    if (item.object === 'transfer') return [item];
    return item.type === 'transfer.reversed' ? [item.data.object] : [];
  });
  return { transfers: inOurCurrency(service, found), next: more ? data.at(-1)?.id : undefined };
}
