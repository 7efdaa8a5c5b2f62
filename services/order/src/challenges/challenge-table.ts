import type { Tx } from '@tiffin/kit';

interface OpenChallenge {
  readonly orderId: string;
  readonly sagaId: string;
}

/** The customer's checkouts and revisions that wait for 3-D Secure. Saga IDs sort by time, and the newest is first. */
export const openChallengesOf = (tx: Tx, consumerId: string): Promise<OpenChallenge[]> => tx.all`
  select id as order_id, saga_id from orders
  where consumer_id = ${consumerId} and state in ('APPROVAL_PENDING', 'REVISION_PENDING')
    and card_action_for = revision and cancel_request is null
  order by saga_id desc`;
