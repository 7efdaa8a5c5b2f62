import { readSecrets } from '@tiffin/data-folder';
import { SignJWT, decodeJwt, decodeProtectedHeader, importJWK } from 'jose';
import pLimit from 'p-limit';
import { call, exampleOf, readOperations, withIds } from '../support/api-document.ts';
import { addKey, addMember, removeMember, revokeKey } from '../support/members.ts';
import { makeRealIds } from '../support/real-ids.ts';
import { openShop } from '../support/shop.ts';
import { as, dataFolder, operator, unique } from '../support/stack.ts';

const ROLES = ['customer', 'store', 'rider'];
/** What a store shows to everyone. Whatever else has an ID belongs to its owner. */
const SHOP_WINDOW = [
  'GET /api/stores/{id}',
  'GET /api/stores',
  'GET /api/stores/{id}/menu',
  'GET /api/stores/{id}/menu.csv',
  'GET /api/stock/{storeId}',
];

const operations = await readOperations();
const guarded = operations.filter(({ roles }) => roles);
let real;
beforeAll(async () => (real = await makeRealIds()));

/** A request that is valid and names real things, so that only the token can be at fault. */
function send(operation, token, query = '') {
  const body = operation.body && JSON.stringify(exampleOf(operation.body, real.fields));
  return call(operation, withIds(operation.path, real.idsFor(operation.path)) + query, { token, body });
}

/** Makes each attempt, and describes those whose answer is not as expected. */
async function surprises(attempts, isExpected) {
  expect(attempts).not.toEqual([]);
  const found = [];
  await pLimit(8).map(attempts, async ({ operation, who, token, query }) => {
    const answer = await send(operation, await token, query);
    if (!isExpected(answer)) found.push(`${operation.name}${query ?? ''} as ${who}: ${answer.status} ${answer.text}`);
  });
  return found;
}

/** For each role that may make the call: someone new, and the other roles' owners' subjects under that role. */
const strangers = (operation) =>
  ROLES.filter((role) => operation.roles.includes(role)).flatMap((role) =>
    [unique('stranger'), ...ROLES.filter((other) => other !== role).map((other) => real.owners[other].id)].map(
      (id) => ({
        operation,
        who: `${role} ${id}`,
        token: as(role, id).token,
      }),
    ),
  );

async function operatorTokenExpiring(time) {
  const token = await operator.token;
  const header = decodeProtectedHeader(token);
  const key = await importJWK(readSecrets(dataFolder).signingKey, header.alg);
  return new SignJWT(decodeJwt(token)).setProtectedHeader(header).setExpirationTime(time).sign(key);
}

test('only the shop window and the webhook take no token, and the webhook needs a signature', async () => {
  const open = operations.filter(({ roles }) => !roles);
  const answers = await Promise.all(open.map(async (operation) => [operation.name, (await send(operation)).status]));
  expect(Object.fromEntries(answers)).toEqual({
    ...Object.fromEntries(SHOP_WINDOW.map((name) => [name, 200])),
    'POST /api/payments/webhook': 400,
  });
});

test('every role may look into the shop window, but not with a bad token', async () => {
  const inWindow = operations.filter(({ name }) => SHOP_WINDOW.includes(name));
  const by = (who, token) => inWindow.map((operation) => ({ operation, who, token }));
  const attempts = ROLES.flatMap((role) => by(role, as(role, unique('stranger')).token));
  expect(await surprises(attempts, ({ status }) => status === 200)).toEqual([]);
  expect(
    await surprises(by('an operator', operatorTokenExpiring('1 minute ago')), ({ status }) => status === 401),
  ).toEqual([]);
});

test('every route refuses a call with no token', async () => {
  const attempts = guarded.map((operation) => ({ operation, who: 'nobody' }));
  expect(await surprises(attempts, ({ status }) => status === 401)).toEqual([]);
});

test("every route refuses an operator's expired token", async () => {
  const current = await operatorTokenExpiring('1 minute');
  expect((await call({ method: 'GET' }, '/api/orders', { token: current })).status).toBe(200);
  const token = operatorTokenExpiring('1 minute ago');
  const attempts = guarded.map((operation) => ({ operation, who: 'an operator', token }));
  expect(await surprises(attempts, ({ status }) => status === 401)).toEqual([]);
});

test('every route refuses each role that it does not list, even for their own order', async () => {
  const callers = { ...real.owners, visitor: as('visitor', real.owners.customer.id) };
  const attempts = guarded.flatMap((operation) =>
    Object.entries(callers)
      .filter(([role]) => !operation.roles.includes(role))
      .map(([who, { token }]) => ({ operation, who, token })),
  );
  expect(await surprises(attempts, ({ status }) => status === 403)).toEqual([]);
});

test('the IDs are real: their owners can read them', async () => {
  const attempts = guarded
    .filter(({ method, path }) => method === 'GET' && path.includes('{'))
    .flatMap((operation) =>
      ROLES.filter((who) => operation.roles.includes(who)).map((who) => ({
        operation,
        who,
        token: real.owners[who].token,
      })),
    );
  expect(await surprises(attempts, ({ status }) => status === 200)).toEqual([]);
});

test("every route refuses another owner's ID, and does not admit that their order exists", async () => {
  const owned = guarded.filter(({ path }) => path.includes('{'));
  const isOfOrder = ({ path }) => Object.values(real.idsFor(path)).includes(real.named.orderId);
  const [ofOrders, others] = [owned.filter(isOfOrder), owned.filter((operation) => !isOfOrder(operation))];
  expect(await surprises(ofOrders.flatMap(strangers), ({ status }) => status === 404)).toEqual([]);
  expect(await surprises(others.flatMap(strangers), ({ status }) => [403, 404].includes(status))).toEqual([]);
});

test("another owner's ID in a query shows none of their orders", async () => {
  const attempts = guarded.flatMap((operation) =>
    strangers(operation).flatMap((attempt) =>
      operation.query
        .filter(({ name }) => name in real.named)
        .map(({ name }) => ({ ...attempt, query: `?${name}=${real.named[name]}` })),
    ),
  );
  const showsNothing = ({ status, text }) =>
    [200, 403, 404].includes(status) && !real.orderIds.some((id) => text.includes(id));
  expect(await surprises(attempts, showsNothing)).toEqual([]);
});

test("a customer cannot name another's ID in a body", async () => {
  const attempts = guarded.filter(({ body }) => body?.properties?.consumerId).flatMap(strangers);
  expect(await surprises(attempts, ({ status }) => status === 403)).toEqual([]);
});

describe("a store's people and systems", () => {
  /** All that staff and API keys may do. The rest of what a store may do is for its owners. */
  const STAFF_WORK = [
    /^(GET|POST) \/api\/tickets/,
    /^(GET|PUT) \/api\/stock\//,
    /^PATCH \/api\/stores\/{id}\/menu\//,
    /^PUT \/api\/stores\/{id}\/open$/,
    /^POST \/api\/orders\/{id}\/cancel$/,
  ];
  const isStaffWork = ({ name }) => STAFF_WORK.some((pattern) => pattern.test(name));
  const isOfStore = ({ roles }) => roles.includes('store');
  const ofOneStore = guarded.filter(({ name }) => name !== 'GET /api/memberships');
  const isRefused = ({ status }) => [403, 404].includes(status);

  const by = (callers, chosen) =>
    Object.entries(callers).flatMap(([who, { token }]) =>
      chosen.map((operation) => {
        const query = operation.query.some(({ name }) => name === 'storeId') ? `?storeId=${real.named.storeId}` : '';
        return { operation, who, token, query };
      }),
    );

  test('every route refuses a removed member, and the staff, owner and key of another store', async () => {
    const [other, removed] = await Promise.all([openShop(), addMember(real.shop, 'owner')]);
    await removed.get(`/api/settlement/stores/${real.named.storeId}`);
    await removeMember(real.shop, removed);
    const [staff, owner, key] = await Promise.all([
      addMember(other, 'staff'),
      addMember(other, 'owner'),
      addKey(other),
    ]);
    const callers = { removed, staff, owner, key };
    expect(await surprises(by(callers, ofOneStore), isRefused)).toEqual([]);

    const storesOf = async (caller) => (await caller.get('/api/memberships')).items.map(({ storeId }) => storeId);
    const theirs = [other.store.id];
    expect(await Promise.all(Object.values(callers).map(storesOf))).toEqual([[], theirs, theirs, theirs]);
  });

  test('every route that reads a token refuses a revoked key', async () => {
    const key = await addKey(real.shop);
    await key.get(`/api/stock/${real.named.storeId}/rice`);
    await revokeKey(real.shop, key);
    const chosen = operations.filter(({ name, roles }) => roles || SHOP_WINDOW.includes(name));
    expect(await surprises(by({ key }, chosen), ({ status }) => status === 401)).toEqual([]);
  });

  test("a token cannot claim a key's role", async () => {
    const claimant = as('store_key', `${real.named.storeId}/${real.named.keyId}`);
    expect(await surprises(by({ claimant }, guarded.filter(isStaffWork)), ({ status }) => status === 403)).toEqual([]);
  });

  // These calls take effect, so this test is the last, and what replaces or deletes something comes last in it.
  test("staff and keys may do staff's work and nothing else, and an added owner all that a store may", async () => {
    const [staff, key, owner] = await Promise.all([
      addMember(real.shop, 'staff'),
      addKey(real.shop),
      addMember(real.shop, 'owner'),
    ]);
    const refused = [
      ...by(
        { staff, key },
        ofOneStore.filter((operation) => !isStaffWork(operation)),
      ),
      ...by(
        { owner },
        ofOneStore.filter((operation) => !isOfStore(operation)),
      ),
    ];
    expect(await surprises(refused, isRefused)).toEqual([]);

    const allowed = [...by({ staff, key }, guarded.filter(isStaffWork)), ...by({ owner }, guarded.filter(isOfStore))];
    const isLetIn = ({ status }) => status < 400 || [409, 422].includes(status);
    for (const method of ['GET', 'PATCH', 'POST', 'PUT', 'DELETE']) {
      const attempts = allowed.filter(({ operation }) => operation.method === method);
      expect(await surprises(attempts, isLetIn)).toEqual([]);
    }
  });
});
