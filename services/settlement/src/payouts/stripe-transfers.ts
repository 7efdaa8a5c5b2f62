import { currency } from '@tiffin/contracts';
import { setting, type CallAttempt, type Service } from '@tiffin/kit';
import { connectStripe, isRefusal, stripeSettings, withoutSecrets, writeOnce, type Stripe } from '@tiffin/stripe';

export const stripe = setting(stripeSettings, connectStripe);

export interface Transfer {
  readonly id: string;
  /** The payout's ID, if a run made the transfer. */
  readonly group: string | null;
  readonly storeId: string | null;
  readonly destination: string;
  readonly amount: number;
  readonly reversed: number;
  readonly createdAt: string;
}

export interface TransferOrder {
  readonly payoutId: string;
  readonly storeId: string;
  readonly destination: string;
  readonly amount: number;
}

export type TransferResult = { readonly transfer: Transfer } | { readonly refusal: string };

function toTransfer({ destination, ...transfer }: Stripe.Transfer): Transfer {
  return {
    id: transfer.id,
    group: transfer.transfer_group,
    storeId: transfer.metadata['storeId'] ?? null,
    destination: typeof destination === 'string' ? destination : (destination?.id ?? ''),
    amount: transfer.amount,
    reversed: transfer.amount_reversed,
    createdAt: new Date(transfer.created * 1000).toISOString(),
  };
}

const STALE_CALL_MS = 60_000;

/** A call that has waited long may have come back with a restored database, so Stripe is compared afresh. */
export const isStale = ({ requestedAt }: CallAttempt): boolean => Date.now() - requestedAt.getTime() > STALE_CALL_MS;

/** Whether the store has had another transfer since the payout was asked for, and not the payout's own. */
export async function isOvertaken(service: Service, order: TransferOrder, since: Date): Promise<boolean> {
  const later = await stripe(service)
    .transfers.list({
      destination: order.destination,
      created: { gte: Math.floor(since.getTime() / 1000) },
      limit: 100,
    })
    .autoPagingToArray({ limit: 10_000 })
    .catch((error: unknown) => Promise.reject(withoutSecrets(error)));
  const toStore = later.map(toTransfer).filter(({ storeId }) => storeId === null || storeId === order.storeId);
  return toStore.length > 0 && !toStore.some(({ group }) => group === order.payoutId);
}

/** Makes the payout's one transfer, or finds it. Throws while the outcome is unknown. */
export async function sendTransfer(service: Service, order: TransferOrder): Promise<TransferResult> {
  const { payoutId, storeId, destination, amount } = order;
  const { transfers } = stripe(service);
  const params = { amount, currency: currency(service).toLowerCase(), destination, transfer_group: payoutId };
  try {
    const transfer = await writeOnce({
      key: payoutId,
      send: (options) => transfers.create({ ...params, metadata: { payoutId, storeId } }, options),
      // A refused lookup says nothing about the transfer, so it must not pass for a refusal of that.
      lookUp: () =>
        transfers.list({ transfer_group: payoutId, limit: 100 }).then(
          ({ data }) => data.findLast((made) => made.amount === amount && made.destination === destination),
          (error: unknown) => Promise.reject(withoutSecrets(error)),
        ),
      // Always, since a database restored from a backup has forgotten that it ever asked.
      lookUpFirst: true,
    });
    return { transfer: toTransfer(transfer) };
  } catch (error) {
    if (isRefusal(error)) return { refusal: error.code ?? 'refused' };
    throw withoutSecrets(error);
  }
}

export interface TransferPage {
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
  try {
    const { data, has_more: more } = await (list === 'made'
      ? client.transfers.list(params)
      : client.events.list({ ...params, type: 'transfer.reversed' }));
    const found = data.flatMap((item) => {
      if (item.object === 'transfer') return [item];
      return item.type === 'transfer.reversed' ? [item.data.object] : [];
    });
    const ours = found.filter((transfer) => transfer.currency === currency(service).toLowerCase());
    return { transfers: ours.map(toTransfer), next: more ? data.at(-1)?.id : undefined };
  } catch (error) {
    throw withoutSecrets(error);
  }
}
