import { outsideCall, storedJson } from '@tiffin/kit';
import { Webhook as Signer } from 'standardwebhooks';
import { z } from 'zod';
import { RETRY_AFTER_MS } from '../retries.ts';
import { isAllowedHost } from './address.ts';
import { findToSend, noteAttempt } from './delivery-table.ts';
import { NotDelivered, post } from './post.ts';

/** The receiver wants no more attempts. */
const GONE = 410;

function signedHeaders(id: string, secret: string, body: string): Record<string, string> {
  const now = new Date();
  return {
    'content-type': 'application/json',
    'user-agent': 'Tiffin',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Signer(secret).sign(id, now, body),
  };
}

const isSuccess = (status: number): boolean => status >= 200 && status < 300;

const refusal = (status: number): string =>
  `The receiver answered ${status}.${status >= 300 && status < 400 ? ' A redirect is not followed.' : ''}`;

/** Its key is the delivery's ID. It gives the final status, or null if the delivery has been deleted. */
export const deliverWebhook = outsideCall('deliver-webhook', {
  input: storedJson('webhook call', z.object({ id: z.string(), webhookId: z.string() })),

  async perform({ id }, { service }) {
    const found = await findToSend(service.db, id);
    if (!found) return null;
    const { secret, body } = found;
    const url = new URL(found.url);
    const isAllowed = isAllowedHost(service)(url);
    const status = await post(url, { headers: signedHeaders(id, secret, body), body, isAllowed });
    if (isSuccess(status) || status === GONE) return status;
    throw new NotDelivered(refusal(status), status);
  },

  async record(tx, { id }, status) {
    if (status === null) return;
    const error = isSuccess(status) ? null : refusal(status);
    await noteAttempt(tx, id, {
      state: error ? 'failed' : 'delivered',
      responseStatus: status,
      error,
      nextAttemptAt: null,
    });
  },

  bestEffort: {
    retryAfterMs: RETRY_AFTER_MS,
    lane: ({ webhookId }) => `webhook/${webhookId}`,
    failed(tx, { id }, { error, nextAt }) {
      const theirs = error instanceof NotDelivered ? error : undefined;
      if (!theirs) tx.afterCommit(() => tx.log.warn({ err: error, delivery: id }, 'a webhook could not be sent'));
      return noteAttempt(tx, id, {
        state: nextAt ? 'pending' : 'failed',
        responseStatus: theirs?.status ?? null,
        error: theirs?.message ?? 'The fault was on the side of the platform.',
        nextAttemptAt: nextAt,
      });
    },
  },
});
