// What needs an operator: all that `tiffin status` can learn from the public API, and work that has stopped moving.
import { api, apiUrl, ApiProblem, type Answer, type ApiUrl, type OutsideCall, type PathWith } from '../../api/index.ts';
import { dateTime } from '../../ui/index.ts';

/** A service that hangs counts as silent after this long, as it does for `tiffin status`. */
const PATIENCE_MS = 5000;
/** A call normally ends within a second or two. */
const SLOW_CALL_SECONDS = 10;
/** As long as `tiffin status` lets a replication slot stand still. */
const STALLED_MS = 90_000;
const COUNTED = 100;

export interface Trouble {
  text: string;
  /** The page that deals with it. */
  page?: { href: string; name: string };
}

interface Findings {
  troubles: Trouble[];
  calls: OutsideCall[];
  /** False if it could not tell how far it has got, for which it asks the services whose events it reads. */
  isWhole: boolean;
}

const read = async <P extends PathWith<'get'>>(url: ApiUrl<P>): Promise<Answer<P>> =>
  (await api.fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) })).json();

interface Counted {
  items: unknown[];
  next?: string | null;
}

/** Nothing for an empty list. Otherwise its length, and what is said of one item or of several. */
function counted({ items: { length }, next }: Counted, one: string, many: string, page?: Trouble['page']): Trouble[] {
  return length === 0 ? [] : [{ text: `${next ? 'At least ' : ''}${length} ${length === 1 ? one : many}.`, page }];
}

async function orderTroubles(): Promise<Trouble[]> {
  const queue = await read(apiUrl('/api/order-queue', { limit: COUNTED }));
  return counted(queue, 'order needs an operator', 'orders need an operator', { href: '/dispatch', name: 'Dispatch' });
}

async function paymentTroubles(): Promise<Trouble[]> {
  const dueBy = (await read(apiUrl('/api/disputes', { limit: 1 }))).items[0]?.dueBy;
  const page = { href: '/disputes', name: 'Disputes' };
  return dueBy ? [{ text: `A dispute needs evidence by ${dateTime(dueBy)}.`, page }] : [];
}

async function settlementTroubles(): Promise<Trouble[]> {
  const [{ problem }, exceptions, waiting, reversals] = await Promise.all([
    read(apiUrl('/api/settlement/stripe-account')),
    read(apiUrl('/api/settlement/exceptions', { limit: COUNTED })),
    read(apiUrl('/api/settlement/waiting-payouts', { limit: 500 })),
    read(apiUrl('/api/settlement/reversals', { limit: COUNTED })),
  ]);
  const waitingFor = (reason: string): Counted => ({
    ...waiting,
    items: waiting.items.filter((it) => it.waitingReason === reason),
  });
  const payouts = { href: '/runs', name: 'Payouts' };
  return [
    ...(problem ? [{ text: `Nobody can be paid by Stripe. ${problem.detail}`, page: payouts }] : []),
    ...counted(exceptions, 'exception from reconciliation', 'exceptions from reconciliation', {
      href: '/exceptions',
      name: 'Exceptions',
    }),
    ...counted(
      waitingFor('insufficient_funds'),
      'payout waits for funds at Stripe',
      'payouts wait for funds at Stripe',
      payouts,
    ),
    ...counted(
      waitingFor('bank_confirmation'),
      'payout by bank waits to be confirmed',
      'payouts by bank wait to be confirmed',
      payouts,
    ),
    ...counted(reversals, 'reversed payout waits for a decision', 'reversed payouts wait for a decision', payouts),
  ];
}

/** What only one service can have wrong. */
const OWN_TROUBLES: Record<string, () => Promise<Trouble[]>> = {
  order: orderTroubles,
  payment: paymentTroubles,
  settlement: settlementTroubles,
};

function callTroubles(service: string, { items, next }: Answer<'/api/outside-calls/{service}'>): Trouble[] {
  const of = (held: boolean, one: string, many: string): Trouble[] =>
    counted(
      { items: items.filter((call) => call.held === held), next },
      `outside call of ${service} ${one}, and is listed below`,
      `outside calls of ${service} ${many}, and are listed below`,
    );
  return [...of(false, 'hangs or keeps failing', 'hang or keep failing'), ...of(true, 'is held', 'are held')];
}

function pipelineTroubles(service: string, pipeline: Answer<'/api/pipeline/{service}'>): Trouble[] {
  const overdue = (kind: string): Counted => ({ items: pipeline.overdue.filter((it) => it.kind === kind) });
  const stalled = { text: `Events have stopped reaching ${service}. Run tiffin status to see where.` };
  return [
    ...(pipeline.now - pipeline.receivedUpTo > STALLED_MS ? [stalled] : []),
    ...counted(overdue('saga'), `saga of ${service} is overdue`, `sagas of ${service} are overdue`),
    ...counted(
      overdue('prepared_transaction'),
      `transaction of ${service} is in doubt`,
      `transactions of ${service} are in doubt`,
    ),
  ];
}

/** Throws if the service does not answer. It asks in turn, so that one which hangs holds few of the browser's connections. */
export async function examine(service: string): Promise<Findings> {
  const letters = await read(apiUrl('/api/dead-letters/{service}', { service, limit: COUNTED }));
  const calls = await read(
    apiUrl('/api/outside-calls/{service}', { service, limit: COUNTED, olderThanSeconds: SLOW_CALL_SECONDS }),
  );
  const own = (await OWN_TROUBLES[service]?.()) ?? [];
  const pipeline = await read(apiUrl('/api/pipeline/{service}', { service })).catch(() => undefined);
  const deadLetters = { href: '/dead-letters', name: 'Dead letters' };
  return {
    troubles: [
      ...callTroubles(service, calls),
      ...counted(letters, `dead letter in ${service}`, `dead letters in ${service}`, deadLetters),
      ...own,
      ...(pipeline ? pipelineTroubles(service, pipeline) : []),
    ],
    calls: calls.items,
    isWhole: pipeline !== undefined,
  };
}

/**
 * A service that has been down since the gateway started is not in the API's description. Until the gateway has heard
 * from it, a path that no service has is a 503 and not a 404.
 */
export async function unheardServices(): Promise<Trouble[]> {
  try {
    await read(apiUrl('/api/vitals/{service}', { service: '-' }));
  } catch (error) {
    if (!(error instanceof ApiProblem) || ![404, 503].includes(error.status)) throw error;
    if (error.status === 503) return [{ text: `A service has yet to answer the gateway. ${error.message}` }];
  }
  return [];
}
