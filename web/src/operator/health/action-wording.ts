// An operator's action in words. A route that has no words here is described from its summary, its path and its details.
import type { OperatorAction } from '../../api/index.ts';
import { money, percent } from '../../ui/format.ts';

type Details = NonNullable<OperatorAction['details']>;

/** `{name}` stands for the parameter or detail of that name. A part in brackets is left out if that is unknown. */
type Wording = string | { by: string; true: string; false: string; otherwise: string };

const WORDINGS: Record<string, Wording> = {
  'POST /api/orders/:id/cancel': 'Asked to cancel {id}',
  'POST /api/orders/:id/refunds': 'Asked for a refund[ of {amount}] on {id}',
  'POST /api/orders/:id/refunds/:refundId/decision': {
    by: 'approve',
    true: 'Granted a refund[ of {amount}] on {id}',
    false: 'Denied a refund[ of {amount}] on {id}',
    otherwise: 'Decided a refund on {id}',
  },
  'POST /api/orders/:id/resolve': 'Resolved {id}',
  'POST /api/deliveries/:orderId/assign': 'Assigned {orderId}[ to {riderId}]',
  'POST /api/deliveries/:orderId/complete': 'Marked {orderId} as delivered',
  'POST /api/deliveries/:orderId/fail': 'Marked the delivery of {orderId} as failed',
  'POST /api/tickets/:orderId/hand-over': 'Marked {orderId} as collected',
  'POST /api/tickets/:orderId/not-collected': 'Marked {orderId} as not collected',
  'POST /api/settlement/orders/:orderId/hold': 'Held the payout of {orderId}',
  'POST /api/settlement/orders/:orderId/release': 'Released the hold on {orderId}',
  'POST /api/settlement/orders/:orderId/fault': 'Decided the fault of {orderId}',
  'POST /api/settlement/runs': 'Started a payout run',
  'POST /api/settlement/credits': 'Asked for a credit[ of {amount}][ from {storeId}]',
  'POST /api/settlement/entries': 'Booked an entry[ of {amount}] by hand',
  'POST /api/settlement/payouts/:id/confirm': {
    by: 'paid',
    true: 'Marked a bank payout[ of {amount}][ to {storeId}][ to {riderId}] as paid',
    false: 'Marked a bank payout[ of {amount}][ to {storeId}][ to {riderId}] as failed',
    otherwise: 'Said what became of {id}',
  },
  'POST /api/settlement/payouts/:id/reversal': 'Decided a reversal[ of {amount}][ from {storeId}][ from {riderId}]',
  'POST /api/settlement/unknown-transfers/:id/resolve': 'Resolved {id}',
  'POST /api/settlement/exceptions/:id/refund': 'Refunded {id}',
  'POST /api/settlement/exceptions/:id/book': 'Booked {id}',
  'POST /api/dead-letters/:service/:id/replay': 'Asked to replay a dead letter[ for {key}]',
  'POST /api/dead-letters/:service/:id/discard': 'Discarded a dead letter[ for {key}]',
  'POST /api/outside-calls/:service/:id/release': 'Released a held call[ for {key}]',
  'POST /api/outside-calls/:service/:id/discard': 'Gave up a call[ for {key}]',
};

/** Something that an action was about. `kind` is a noun, such as `order` or `unknown transfer`. */
export interface Subject {
  kind: string;
  id: string;
}

interface Description {
  sentence: (string | Subject)[];
  /** What was decided, besides what the sentence says. */
  facts: [name: string, value: string][];
}

const spaced = (name: string): string => name.replaceAll(/[-_]|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();

/** `storeId` is a store's, and any other name belongs to the collection before it, as in `/coupons/:code`. */
const kindOf = (name: string, collection = name): string =>
  spaced(name.endsWith('Id') ? name.slice(0, -2) : collection.replace(/ies$/, 'y').replace(/s$/, ''));

/** A path's parameters by name, or undefined if it is not of that route. */
function subjectsIn(route: string, path: string): Map<string, Subject> | undefined {
  const [declared, given] = [route.split('/'), path.replace(/\/$/, '').split('/')];
  const fits = (segment: string, index: number): boolean => segment.startsWith(':') || segment === given[index];
  if (declared.length !== given.length || !declared.every(fits)) return undefined;
  const subjects = new Map<string, Subject>();
  for (const [index, segment] of declared.entries()) {
    if (!segment.startsWith(':')) continue;
    const name = segment.slice(1);
    subjects.set(name, { kind: kindOf(name, declared[index - 1]), id: decodeURIComponent(given[index] ?? '') });
  }
  return subjects;
}

const IS_MONEY = /^(amount|total|price|tip|minimumOrder)$|(Amount|Pay|Fee|Price|Subtotal)$/;

/** A detail's name tells its unit. */
function valueOf(name: string, value: Details[string]): string {
  if (value === null) return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'string') return spaced(value);
  if (name.endsWith('Bp')) return percent(value);
  return IS_MONEY.test(name) ? money(value) : value.toLocaleString();
}

const subjectsAmong = (details: Details): [string, Subject][] =>
  Object.entries(details).flatMap(([name, id]) =>
    typeof id === 'string' && /^key$|Id$/.test(name)
      ? [[name, { kind: name === 'key' ? 'message key' : kindOf(name), id }]]
      : [],
  );

function wordingFor(wording: Wording, details: Details): { template: string; implied: string[] } {
  if (typeof wording === 'string') return { template: wording, implied: [] };
  const choice = details[wording.by];
  const template = typeof choice === 'boolean' ? wording[`${choice}`] : wording.otherwise;
  return { template, implied: [wording.by] };
}

function fillIn(wording: Wording, inPath: Map<string, Subject>, details: Details): Description {
  const subjects = new Map([...subjectsAmong(details), ...inPath]);
  const { template, implied } = wordingFor(wording, details);
  const parts = template
    .replaceAll(/\[([^{]*\{(\w+)\})\]/g, (_, part: string, name: string) =>
      subjects.has(name) || name in details ? part : '',
    )
    .split(/\{(\w+)\}/);
  const said = new Set([...implied, ...parts.filter((_, index) => index % 2 === 1)]);
  return {
    sentence: parts.map((part, index) =>
      index % 2 === 0 ? part : (subjects.get(part) ?? valueOf(part, details[part] ?? null)),
    ),
    facts: Object.entries(details)
      .filter(([name]) => !said.has(name))
      .map(([name, value]) => [spaced(name.replace(/(Bp|Id)$/, '')), subjects.get(name)?.id ?? valueOf(name, value)]),
  };
}

/** Undefined for a route that has no words here and that 0.1.0 recorded, without its summary. */
export function describeAction({ method, path, route, summary, details }: OperatorAction): Description | undefined {
  for (const [known, wording] of Object.entries(WORDINGS)) {
    const subjects = subjectsIn(known, `${method} ${path}`);
    if (subjects) return fillIn(wording, subjects, details ?? {});
  }
  const inPath = route && subjectsIn(route, path);
  if (!inPath || !summary) return undefined;
  const names = [...inPath.keys(), ...subjectsAmong(details ?? {}).map(([name]) => name)];
  const { sentence, facts } = fillIn([...new Set(names)].map((name) => `{${name}}`).join(', '), inPath, details ?? {});
  // A summary goes on to say how the route works, after its first sentence or clause.
  const [what = summary] = summary.split(/\. |\.$|, (?:which|unless|once) /);
  return { sentence: names.length > 0 ? [`${what}: `, ...sentence] : [what], facts };
}
