import { consumerCommands, deliveryEvents, kitchenCommands, kitchenEvents, orderEvents } from '@tiffin/contracts';
import { paymentCommands, paymentEvents, storeOffer } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import fc from 'fast-check';
import order from '../index.ts';

const { VerifyConsumer, ReturnPoints } = consumerCommands;
const { CreateTicket, ConfirmTicket, RejectTicket, CancelTicket, LockTicket } = kitchenCommands;
const { AuthorizeCard, ReleasePayment } = paymentCommands;
const STOCK = '/api/stock/deli/rice';

let testbed, customer, store;
beforeEach(async () => {
  testbed = await startTestbed([order], { settings: { TIFFIN_STEP_TIMEOUT: '2m' } });
  testbed.answer(storeOffer, () => ({ deliveryFee: 500, items: [{ id: 'rice', name: 'Rice', price: 9000 }] }));
  [customer, store] = [testbed.as('customer', 'ann'), testbed.as('store', 'deli')];
  await store.put(STOCK, { available: 100 });
});
afterEach(() => testbed.stop());

const rice = (quantity) => [{ itemId: 'rice', quantity }];
const read = (id) => customer.get(`/api/orders/${id}`);
const left = async () => (await store.get(STOCK)).available;
const cancel = async (caller, id) => (await caller.send('POST', `/api/orders/${id}/cancel`)).body.code;
const revise = async (id) => (await customer.send('POST', `/api/orders/${id}/revise`, { lines: rice(5) })).body.code;

async function placedOrder() {
  const checkout = { storeId: 'deli', lines: rice(2), address: '12 Test Lane', paymentMethod: 'pm_card_visa' };
  return (await customer.post('/api/orders', checkout)).id;
}

async function approvedOrder() {
  const id = await placedOrder();
  for (const step of [VerifyConsumer, CreateTicket, AuthorizeCard, ConfirmTicket]) await testbed.reply(step);
  return id;
}

const PROGRESS = {
  accepted: kitchenEvents.TicketAccepted,
  cooking: kitchenEvents.TicketStarted,
  ready: kitchenEvents.TicketReady,
  on_the_way: deliveryEvents.DeliveryPickedUp,
  delivered: deliveryEvents.DeliveryCompleted,
};

function reach(orderId, stage) {
  const [type, at] = [PROGRESS[stage], new Date().toISOString()];
  const state = type.owner === 'kitchen' ? 'ACCEPTED' : 'PICKED_UP';
  return testbed.deliver(type, { orderId, storeId: 'deli', riderId: 'ray', version: 1, state, readyAt: at, at });
}

test('an order is approved as soon as its card is authorized, and no sooner', async () => {
  const id = await placedOrder();
  for (const step of [CreateTicket, VerifyConsumer]) await testbed.reply(step);
  expect(await testbed.published(orderEvents.OrderApproved)).toEqual([]);
  await testbed.reply(AuthorizeCard);
  expect(await testbed.published(orderEvents.OrderApproved)).toMatchObject([{ orderId: id, total: 18_500 }]);
  expect(await left()).toBe(98);
});

test('of two steps that run together, an operator is told which has not answered', async () => {
  const id = await placedOrder();
  const awaited = async () =>
    (await testbed.as('operator').get('/api/sagas/order')).items.find(({ key }) => key === id).step;
  expect(await awaited()).toBe('verifyConsumer');
  await testbed.reply(VerifyConsumer);
  expect(await awaited()).toBe('createTicket');
  await testbed.reply(CreateTicket);
  expect(await awaited()).toBe('authorizeCard');
});

test('a step that gets no answer in time is undone too, and its late answer changes nothing', async () => {
  const id = await placedOrder();
  await testbed.reply(VerifyConsumer);
  await testbed.clock.advance('2m');
  for (const undo of [RejectTicket, ReturnPoints]) await testbed.reply(undo);
  await testbed.reply(CreateTicket);
  expect([await read(id), await left()]).toMatchObject([{ state: 'REJECTED', reason: 'timeout' }, 100]);
  expect(await testbed.published(AuthorizeCard)).toEqual([]);
});

test('in whatever order progress is heard, the stage is the furthest', async () => {
  const stages = Object.keys(PROGRESS);
  async function check(heard) {
    const id = await approvedOrder();
    for (const stage of heard) await reach(id, stage);
    expect((await read(id)).stage).toBe(stages.findLast((stage) => heard.includes(stage)));
  }
  await fc.assert(fc.asyncProperty(fc.shuffledSubarray(stages, { minLength: 2 }), check), { seed: 14, numRuns: 12 });
});

test.each([
  ['cooking', 'customer', 'already_cooking'],
  ['delivered', 'store', 'already_delivered'],
])('once it is %s, a cancel by the %s is refused without asking the kitchen', async (stage, role, code) => {
  const id = await approvedOrder();
  await reach(id, stage);
  expect(await cancel({ customer, store }[role], id)).toBe(code);
  expect(await testbed.published(CancelTicket)).toEqual([]);
});

test.each([
  [false, 100],
  [true, 98],
])('a cancel with wasted: %s leaves %d in stock, once the card is released', async (wasted, available) => {
  const id = await approvedOrder();
  await cancel(store, id);
  await testbed.reply(CancelTicket, { result: { wasted } });
  expect([(await read(id)).state, await left()]).toEqual(['CANCEL_PENDING', 98]);
  await testbed.reply(ReleasePayment);
  expect([(await read(id)).state, await left()]).toEqual(['CANCELED', available]);
  expect([await cancel(store, id), await revise(id)]).toEqual(['order_ended', 'order_ended']);
});

test("a store's cancel is still carried out when the customer's before it is refused", async () => {
  const id = await approvedOrder();
  for (const caller of [customer, store]) await cancel(caller, id);
  await testbed.reply(CancelTicket, { refusal: 'already_cooking' });
  expect(await testbed.published(CancelTicket)).toMatchObject([{ by: 'customer' }, { by: 'store' }]);
});

test('a revision keeps out a second, and its refusal leaves the order and the stock as they were', async () => {
  const id = await approvedOrder();
  expect([await revise(id), await revise(id), await left()]).toEqual([undefined, 'order_busy', 95]);
  await testbed.reply(LockTicket, { refusal: 'already_accepted' });
  expect(await read(id)).toMatchObject({ state: 'APPROVED', reason: 'already_accepted', lines: rice(2) });
  expect(await left()).toBe(98);
});

test.each([
  ['ready', [{ by: 'operator' }]],
  ['on_the_way', []],
])('a payment that is lost when the order is %s asks the kitchen for these cancels: %j', async (stage, cancels) => {
  const orderId = await approvedOrder();
  await reach(orderId, stage);
  await testbed.deliver(paymentEvents.PaymentLost, { orderId });
  expect(await testbed.published(CancelTicket)).toMatchObject(cancels);
});
