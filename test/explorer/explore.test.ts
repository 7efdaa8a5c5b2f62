import { jest } from '@jest/globals';
import { describeExploration, exploreAsync } from '@tiffin/kit';
import { lock } from '../../services/kitchen/src/tickets/ticket.ts';
import { createOrder } from '../../services/order/src/sagas/create-order.ts';
import { oneOrder } from './one-order.ts';
import { PRICE, RAISED_PRICE, couponTable, stockTable } from './participants.ts';

const STORE = 'store|food|time|rider';
const COOKS = 'accepts|cooking|food';

/** Gives the orders that it can end with. */
async function explored(style, name, actions, fulfilment) {
  const result = await exploreAsync(oneOrder(style, actions, fulfilment));
  process.stdout.write(`${style}, ${name}: ${describeExploration(result)}\n`);
  expect(result.broken).toBeUndefined();
  return result.endings.map(({ order, kitchen, delivery }) => ({
    ...order.order,
    ticket: kitchen.ticket,
    ...delivery,
  }));
}

const someOrder = (fields) => expect.arrayContaining([expect.objectContaining(fields)]);

describe.each(['orchestration', 'choreography'])('create by %s', (style) => {
  test.each([
    ['alone', 'nothing', ['APPROVED', 'REJECTED']],
    ['with accept, its timeout, capture and delivery', STORE, ['APPROVED', 'CANCELED', 'REJECTED']],
    ['with two cancels and all of those', `cancels|${STORE}`, ['APPROVED', 'CANCELED', 'REJECTED']],
    ['with a revision and all of those', `revises|${STORE}`, ['APPROVED', 'CANCELED', 'REJECTED']],
    ['with a revision, a cancel and accept', 'revises|customer cancels|accepts', ['APPROVED', 'CANCELED', 'REJECTED']],
  ])('%s', async (name, actions, endings) => {
    const orders = await explored(style, name, new RegExp(actions));
    expect(new Set(orders.map(({ state }) => state))).toEqual(new Set(endings));
    // A request that was always refused would leave nothing to find.
    expect(orders.some((it) => it.progress === 'delivered')).toBe(actions.includes('food'));
    expect(orders.some((it) => it.lines[0].quantity === 3)).toBe(actions.includes('revises'));
    expect(orders.some((it) => it.reason === 'canceled_by_customer')).toBe(actions.includes('cancels'));
  });

  test('with a challenge that times out, is replaced or meets a cancel', async () => {
    const orders = await explored(style, 'with a challenge and a cancel', /challenge|customer cancels/);
    for (const reason of ['challenge_timeout', 'challenge_replaced'])
      expect(orders).toEqual(someOrder({ state: 'REJECTED', reason }));
    for (const state of ['APPROVED', 'CANCELED']) expect(orders).toEqual(someOrder({ state, cardActionFor: 0 }));
  });
});

// What follows an approval is the same in both styles.
describe('after the checkout', () => {
  test("a revision's challenge times out, is replaced or is passed", async () => {
    const orders = await explored('orchestration', 'a revision with a challenge', /challenge|revises/);
    for (const reason of ['challenge_timeout', 'challenge_replaced'])
      expect(orders).toEqual(someOrder({ state: 'APPROVED', reason, subtotal: 2 * PRICE }));
    expect(orders).toEqual(someOrder({ state: 'APPROVED', cardActionFor: 1, subtotal: 3 * PRICE }));
  });

  test("a revision meets a rise in price, which the order's copy of the menu may lack", async () => {
    const orders = await explored('orchestration', 'a revision and a new price', /revises|price|accepts/);
    expect(orders).toEqual(someOrder({ progress: 'accepted', subtotal: 2 * PRICE + RAISED_PRICE }));
    expect(orders).toEqual(someOrder({ reason: 'price_changed', subtotal: 2 * PRICE }));
  });

  test('the hand-over of a pickup order races two cancels', async () => {
    const orders = await explored('orchestration', 'a pickup', /cancels|accepts|cooking|food|collects/, 'pickup');
    const collected = orders.filter(({ ticket }) => ticket?.handedOverAt);
    expect(collected).toEqual(someOrder({ state: 'APPROVED', progress: 'delivered' }));
    expect(collected).toEqual(someOrder({ state: 'CANCELED', wasted: true }));
  });
});

const refundOf = (amount) => [expect.objectContaining({ amount, state: 'SUCCEEDED', removal: true })];
const EMPTIED = { state: 'CANCELED', reason: 'canceled_by_store' };

describe('the store removes a unit, or the last', () => {
  test('against the capture and a cancel', async () => {
    const orders = await explored('orchestration', 'removals and a cancel', /accepts|removed|customer cancels/);
    expect(orders).toEqual(someOrder({ state: 'APPROVED', refunds: refundOf(750) }));
    expect(orders).toEqual(someOrder({ ...EMPTIED, refunds: refundOf(750) }));
    expect(orders).toEqual(someOrder({ ...EMPTIED, refunds: [] }));
    expect(orders).toEqual(someOrder({ reason: 'canceled_by_customer', refunds: refundOf(750) }));
  });

  test('against a revision', async () => {
    const orders = await explored('orchestration', 'a removal and a revision', /accepts|one unit is removed|revises/);
    expect(orders).toEqual(someOrder({ state: 'APPROVED', subtotal: 3 * PRICE, refunds: refundOf(833) }));
    expect(orders).toEqual(someOrder({ ...EMPTIED, subtotal: PRICE }));
  });

  test('against the delivery', async () => {
    const actions = new RegExp(`${COOKS}|rider|left is removed`);
    const orders = await explored('orchestration', 'the last removal and the delivery', actions);
    expect(orders).toEqual(someOrder({ ...EMPTIED, pickedUp: true }));
    expect(orders).toEqual(someOrder({ state: 'APPROVED', progress: 'delivered', refunds: refundOf(1500) }));
  });
});

describe('the customer of a late order cancels', () => {
  const GRANTED = { state: 'CANCELED', reason: 'canceled_by_customer', wasted: true };

  test('against pickup and delivery', async () => {
    const orders = await explored('orchestration', 'a late delivery', new RegExp(`${COOKS}|rider|late`));
    expect(orders).toEqual(someOrder({ ...GRANTED, progress: 'ready' }));
    expect(orders).toEqual(someOrder({ state: 'APPROVED', reason: 'already_picked_up', progress: 'delivered' }));
  });

  test('against collection', async () => {
    const orders = await explored('orchestration', 'a late pickup', new RegExp(`${COOKS}|collects|late`), 'pickup');
    expect(orders).toEqual(someOrder({ ...GRANTED, progress: 'cooking' }));
    expect(orders).toEqual(someOrder({ state: 'APPROVED', reason: 'already_cooking', progress: 'delivered' }));
  });
});

test.each([
  ['a failed delivery', 'delivery', 'picks up|door'],
  ['an uncollected pickup', 'pickup', 'counter'],
])('%s meets a cancel and its resolution', async (name, fulfilment, failure) => {
  const actions = new RegExp(`${COOKS}|${failure}|operator cancels|resolves`);
  const orders = await explored('orchestration', name, actions, fulfilment);
  const endings = orders
    .filter(({ undelivered }) => undelivered)
    .map(({ state, reason, undelivered }) => [state, reason, undelivered.resolution?.fault].filter(Boolean).join(' '));
  expect(new Set(endings)).toEqual(
    new Set(['APPROVED', 'APPROVED customer', 'CANCELED undelivered store', 'CANCELED canceled_by_operator']),
  );
});

async function brokenBy(actions, service = 'order', changes = () => ({})) {
  const model = oneOrder('orchestration', actions);
  const participant = model.participants[service];
  model.participants[service] = { ...participant, ...changes(participant) };
  return (await exploreAsync(model)).broken;
}

const withoutOnStep = (name, part) => () => ({
  sagas: [
    { ...createOrder, steps: createOrder.steps.map((it) => (it.name === name ? { ...it, [part]: undefined } : it)) },
  ],
});

test('it catches a removed compensation, with the shortest trace', async () => {
  expect(await brokenBy(/nothing/, 'order', withoutOnStep('verifyConsumer', 'undo'))).toMatchObject({
    invariant: 'points are conserved',
    trace: [
      'order: the customer orders',
      'consumer: gets VerifyConsumer ["allowed"]',
      'kitchen: gets CreateTicket ["closed"]',
      'order: gets the reply to run verifyConsumer',
      'order: gets the reply to run createTicket (store_closed)',
    ],
  });
});

describe("it catches a cancel's handler that does not return", () => {
  afterEach(() => jest.restoreAllMocks());

  test.each([
    ['the coupon', couponTable, 'returnCoupon', 'the coupon is conserved'],
    ['the stock', stockTable, 'returnStock', 'stock is conserved'],
  ])('%s', async (_, table, name, invariant) => {
    const giveBack = table[name];
    jest.spyOn(table, name).mockImplementation(async (tx, ...rest) => {
      if (tx.state.order.state !== 'CANCELED') await giveBack(tx, ...rest);
    });
    expect(await brokenBy(/customer cancels/)).toMatchObject({
      invariant,
      trace: expect.arrayContaining(['order: the customer cancels']),
    });
  });
});

test('it catches a pivot that is given up without asking', async () => {
  const guessing = createOrder.steps.map((it) => (it.abort ? { ...it, kind: 'compensatable', abort: undefined } : it));
  const { invariant } = await brokenBy(/nothing/, 'order', () => ({ sagas: [{ ...createOrder, steps: guessing }] }));
  expect(invariant).toBe('no hold or charge remains on a rejected or cancelled order');
});

test('it catches a removed lock: the store accepts one order, and the card is charged for another', async () => {
  const { invariant, trace } = await brokenBy(/revises|accepts/, 'kitchen', ({ commands }) => ({
    commands: {
      ...commands,
      LockTicket: ({ state }, { revision }) => lock(state.ticket, revision).refuse && { refuse: 'already_accepted' },
      UnlockTicket() {},
      ReviseTicket(move, { lines }) {
        const { ticket } = move.state;
        if (ticket.state === 'AWAITING_ACCEPTANCE') ticket.lines = lines;
      },
    },
  }));
  expect(invariant).toBe('the ticket agrees with the order');
  expect(trace).toEqual(expect.arrayContaining(['kitchen: gets LockTicket', 'kitchen: the store accepts']));
});

test('it catches a late cancel that does not ask about the pickup', async () => {
  const { invariant } = await brokenBy(new RegExp(`${COOKS}|rider|late`), 'delivery', () => ({
    commands: { CancelDelivery() {} },
  }));
  expect(invariant).toBe("a customer's cancel is never granted once the food has left the store");
});

test('it catches a repeated command that gets past the inbox', async () => {
  const { trace } = await brokenBy(/nothing/, 'kitchen', () => ({ inbox: false }));
  expect(trace).toContainEqual(expect.stringMatching(/^kitchen: gets .*, again$/));
});

test('it catches a saga that never ends', async () => {
  const { invariant } = await brokenBy(/nothing/, 'payment', ({ commands }) => ({
    commands: { ...commands, AbortAuthorization: () => ({ refuse: 'already_answered' }) },
  }));
  expect(invariant).toBe('create-order ends');
});

test('it catches work that goes round for ever', async () => {
  const { invariant } = await brokenBy(/nothing/, 'payment', ({ actions }) => ({
    actions: { ...actions, poll: { when: (it) => it.intents.pi_0, times: Infinity, certain: true, run() {} } },
  }));
  expect(invariant).toBe('it can come to rest from here');
});
