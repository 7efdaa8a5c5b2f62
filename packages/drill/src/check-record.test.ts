import { checkRecord } from './check-record.ts';

const refund = { id: 'r1', state: 'SUCCEEDED', amount: 3000 };
const rice = { itemId: 'rice', options: ['egg'], quantity: 1 };
const seenRice = { lineId: 'l1', itemId: 'rice', options: [{ id: 'egg' }], quantity: 1, price: 7740 };
const ordered = { lines: [rice] };
const transfer = { id: 'tr_1', amount: 900, amount_reversed: 0, destination: 'acct_1', transfer_group: 'p1' };
const second = { ...transfer, id: 'tr_2', transfer_group: 'p2' };

/** One order of 10,000 that got a refund of 3,000, and one store that was paid its 900. */
function findingsWith({ asked = {}, order = {}, refunded = 3000, owed = {}, transfers = [transfer] }) {
  const seen = { id: 'o1', state: 'APPROVED', stage: 'delivered', reason: null, note: 'k', fulfilment: 'delivery' };
  const price = { subtotal: 7740, discount: 0, total: 10_000, points: 0, tip: 0 };
  const accepted = {
    orders: [{ id: 'o1', ordered, valid: true, refund, ...asked }],
    owed: [{ account: 'acct_1', amount: 900, ...owed }],
    credits: [],
    runs: [],
  };
  const observed = {
    orders: [{ ...seen, ...price, lines: [seenRice], removedLines: [], refunds: [refund], ...order }],
    cards: new Map([['o1', { taken: 10_000, refunded }]]),
    transfers,
    jobs: new Map(),
    legs: new Map(),
    credits: [],
    runs: [],
  };
  return [...checkRecord(accepted, observed)].map(({ kind, subject }) => `${kind} ${subject}`);
}

const byHand = { refund: undefined, byHand: 3000 };
const lostDispute = { refund: undefined, lostInDispute: 3000 };
const adopted = [{ ...refund, adopted: true }];
const large = { ...refund, amount: 12_000 };
const refundOfTipped = {
  asked: { ordered: { ...ordered, tip: 1000 }, refund: large },
  order: { tip: 1000, refunds: [large] },
};
const plainRice = { itemId: 'rice', options: [], quantity: 2 };
const removal = { id: 'r2', state: 'SUCCEEDED', amount: 7740, removal: true };
const riceRemoved = (order, refunded = 7740) => ({
  asked: { refund: undefined, removals: [[{ lineId: 'l1', quantity: 1 }]] },
  order: { removedLines: [seenRice], refunds: [removal], ...order },
  refunded,
});

test.each([
  ['nothing is wrong', {}, []],
  ['a refund was made twice', { refunded: 6000 }, ['doubled o1']],
  ['a refund never reached the card', { refunded: 0 }, ['lost o1']],
  [
    'points took what was beyond the total',
    { asked: { refund: large }, order: { refunds: [large] }, refunded: 10_000 },
    [],
  ],
  ['a refund left the tip with the rider', { ...refundOfTipped, refunded: 9000 }, []],
  ['a refund gave the tip back', { ...refundOfTipped, refunded: 10_000 }, ['doubled o1']],
  ['a refund shows less than it is worth', { order: { refunds: [{ ...refund, amount: 2999 }] } }, ['lost o1']],
  ['a tip was dropped', { asked: { ordered: { ...ordered, tip: 500 } } }, ['lost o1']],
  ['a pickup became a delivery', { asked: { ordered: { ...ordered, fulfilment: 'pickup' } } }, ['lost o1']],
  ['an option was dropped', { order: { lines: [{ ...seenRice, options: undefined }] } }, ['lost o1']],
  ['an option was not paid for', { order: { lines: [{ ...seenRice, price: 7010 }] } }, ['lost o1']],
  [
    'a revision changed a line',
    { asked: { revision: { ...rice, quantity: 3 } }, order: { lines: [{ ...seenRice, quantity: 3 }] } },
    [],
  ],
  [
    'a revision added the dish with other options',
    { asked: { revision: plainRice }, order: { lines: [seenRice, { itemId: 'rice', quantity: 2, price: 7010 }] } },
    [],
  ],
  ['a revision was refused', { asked: { revision: plainRice }, order: { reason: 'card_declined' } }, []],
  ['a revision was never decided', { asked: { revision: plainRice } }, ['lost o1']],
  ['a refund by hand was adopted', { asked: byHand, order: { refunds: adopted } }, []],
  ['a refund by hand was missed', { asked: byHand, order: { refunds: [] } }, ['lost o1']],
  ['a lost dispute was adopted', { asked: lostDispute, order: { refunds: adopted }, refunded: 0 }, []],
  ['a lost dispute was refunded too', { asked: lostDispute, order: { refunds: adopted } }, ['doubled o1']],
  [
    'a refund by hand was adopted twice',
    { asked: byHand, order: { refunds: [...adopted, ...adopted] } },
    ['doubled o1'],
  ],
  [
    'a cancel left the rest on the card',
    { asked: byHand, order: { state: 'CANCELED', refunds: adopted } },
    ['lost o1'],
  ],
  ['a removal was refunded', riceRemoved({}), []],
  ['a removal was not refunded', riceRemoved({ refunds: [] }, 0), ['lost o1', 'lost o1']],
  ['a removal has two refunds', riceRemoved({ refunds: [removal, removal] }), ['doubled o1']],
  ['a removal took two units', riceRemoved({ removedLines: [{ ...seenRice, quantity: 2 }] }), ['doubled o1']],
  [
    "a cancel overtook a removal's refund",
    riceRemoved({ state: 'CANCELED', refunds: ['FAILED', 'DENIED'].map((state) => ({ ...removal, state })) }, 10_000),
    [],
  ],
  ['a cancel overtook a removal', riceRemoved({ state: 'CANCELED', refunds: [] }, 10_000), []],
  [
    'a payout made two transfers',
    { transfers: [transfer, { ...transfer, id: 'tr_2' }] },
    ['doubled tr_2', 'doubled acct_1'],
  ],
  ['a store was never paid', { transfers: [] }, ['lost acct_1']],
  ['a reversal was repaid', { transfers: [{ ...transfer, amount_reversed: 900 }, second] }, []],
  ['a reversal was repaid unasked', { owed: { paidUndecided: true } }, ['doubled acct_1']],
])('when %s', (_, changes, findings) => {
  expect(findingsWith(changes)).toEqual(findings);
});
