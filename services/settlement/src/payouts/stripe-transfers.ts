import { currency } from '@tiffin/contracts';
import { setting, type Service } from '@tiffin/kit';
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
