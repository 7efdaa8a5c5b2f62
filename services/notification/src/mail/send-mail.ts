import { consumerContact, currency, orderBill, storeContact, timeZone, type contact } from '@tiffin/contracts';
import { counter, outsideCall, storedJson, type Service } from '@tiffin/kit';
import type { z } from 'zod';
import { RETRY_AFTER_MS } from '../retries.ts';
import type { Letter } from './letter.ts';
import { mailer } from './mailer.ts';
import { newsSchema, occasionOf, type News } from './news.ts';
import { orderLetter, payoutLetter } from './wording.ts';

/** How many connections a replica opens to the SMTP server at a time. */
const LANES = 8;

const OUTCOMES = ['sent', 'no_address', 'refused', 'retried', 'given_up'];

export const countMail = counter(
  'tiffin_mails_total',
  'Attempts at a mail.',
  ['outcome'],
  OUTCOMES.map((outcome) => ({ outcome })),
);

type Addressed = Letter & { readonly to: z.infer<typeof contact> };

/** Undefined if there is nobody to write to. */
async function letterFor(service: Service, news: News): Promise<Addressed | undefined> {
  const { peers } = service;
  const installation = { currency: currency(service), timeZone: timeZone(service) };
  if (news.kind === 'payout') {
    const to = await peers.ask(storeContact, { storeId: news.storeId });
    return to ? { to, ...payoutLetter(news, to.name, installation) } : undefined;
  }
  const bill = await peers.ask(orderBill, { orderId: news.orderId });
  const to = bill && (await peers.ask(consumerContact, { consumerId: bill.consumerId }));
  if (!bill || !to?.email) return undefined;
  const store = await peers.ask(storeContact, { storeId: bill.storeId });
  return { to, ...orderLetter(news, bill, store?.name ?? bill.storeId, installation) };
}

/** An ID's last digit is random, and the mails about one order or payout are first tried in order. */
function laneOf(news: News): string {
  const id = news.kind === 'payout' ? news.payoutId : news.orderId;
  return `mail/${Number.parseInt(id.slice(-1), 16) % LANES}`;
}

export const sendMail = outsideCall('send-mail', {
  input: storedJson('mail', newsSchema),

  async perform(news, { service }) {
    const send = mailer(service);
    if (!send) throw new Error('Mail has been turned off');
    const letter = await letterFor(service, news);
    if (!letter?.to.email) return 'no_address';
    return send({ ...letter, id: occasionOf(news), to: { name: letter.to.name, address: letter.to.email } });
  },

  record: async (tx, news, outcome) =>
    tx.afterCommit(() => {
      countMail(tx.service, { outcome });
      if (outcome === 'refused') tx.log.warn({ mail: occasionOf(news) }, 'the SMTP server refused a mail for good');
    }),

  bestEffort: {
    retryAfterMs: RETRY_AFTER_MS,
    lane: laneOf,
    failed: async (tx, news, { error, nextAt }) =>
      tx.afterCommit(() => {
        countMail(tx.service, { outcome: nextAt ? 'retried' : 'given_up' });
        tx.log.warn(
          { err: error, mail: occasionOf(news), nextAt },
          `a mail ${nextAt ? 'will be retried' : 'is given up'}`,
        );
      }),
  },
});
