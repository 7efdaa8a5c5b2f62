// A new service of the marketplace, which is a workspace and hears of orders.
import { orderEvents } from '@tiffin/contracts';
import type { NewService, ServiceNames } from '@tiffin/devtools';

function filesOf({ name, events, contractsFile }: ServiceNames): Record<string, string> {
  const ignored = Object.keys(orderEvents).filter((type) => type !== 'OrderApproved');
  const manifest = { name: `@tiffin/${name}`, private: true, type: 'module', exports: './src/index.ts' };
  const folder = `services/${name}`;
  return {
    [contractsFile]: `import { event, events } from '@tiffin/kit/declare';
import { z } from 'zod';
import { byOrder, orderId } from './values.ts';

export const ${events} = events('${name}', {
  OrderNoted: event(z.object({ orderId }), byOrder),
});
`,
    [`${folder}/package.json`]: JSON.stringify(manifest, null, 2),

    [`${folder}/migrations/001-orders.sql`]: `-- Up Migration
create table orders (order_id uuid primary key, consumer_id text not null, food bigint not null);
`,
    [`${folder}/src/index.ts`]: `import { defineService } from '@tiffin/kit';
import { storeKeys } from '@tiffin/store-access';
import { noteRoutes } from './notes/routes.ts';
import { subscriptions } from './subscriptions.ts';

export default defineService({
  name: '${name}',
  migrations: new URL('../migrations', import.meta.url),
  apiKeys: storeKeys,
  routes: noteRoutes,
  subscriptions,
});
`,
    [`${folder}/src/notes/note.ts`]: `import type { OrderFacts } from '@tiffin/contracts';

export interface Note {
  readonly orderId: string;
  readonly consumerId: string;
  readonly food: number;
}

/** What this service keeps of an order. A rule is a pure function, apart from the SQL. */
export function noteOf({ orderId, consumerId, subtotal, discount }: OrderFacts): Note {
  return { orderId, consumerId, food: subtotal - discount };
}
`,
    [`${folder}/src/notes/note.test.ts`]: `import { randomUUID } from 'node:crypto';
import { orderEvents, ${events} } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import { orderFacts } from '../../../../test/support/settlement-facts.ts';
import service from '../index.ts';

let testbed;
beforeEach(async () => (testbed = await startTestbed([service])));
afterEach(() => testbed.stop());

test('an approved order is noted at its subtotal less the discount, without the delivery fee', async () => {
  const orderId = randomUUID();
  const order = orderFacts({ orderId, subtotal: 20_000, discount: 5000, deliveryFee: 3000 });
  await testbed.deliver(orderEvents.OrderApproved, order);

  expect(await testbed.published(${events}.OrderNoted)).toEqual([{ orderId }]);
  expect((await testbed.as('operator').get('/api/${name}')).items).toEqual([{ orderId, food: 15_000 }]);
});
`,
    [`${folder}/src/notes/note-table.ts`]: `import type { Queries, Tx } from '@tiffin/kit';
import type { Note } from './note.ts';

export const insertNote = (tx: Tx, { orderId, consumerId, food }: Note): Promise<void> =>
  tx.one\`insert into orders values (\${orderId}, \${consumerId}, \${food})\`;

/** Newest first. */
export const notesBefore = (db: Queries, orderId: string, limit: number): Promise<Note[]> =>
  db.all\`select * from orders where order_id < \${orderId} order by order_id desc limit \${limit}\`;
`,
    [`${folder}/src/subscriptions.ts`]: `import { orderEvents, ${events} } from '@tiffin/contracts';
import { ignore, subscribe } from '@tiffin/kit';
import { insertNote } from './notes/note-table.ts';
import { noteOf } from './notes/note.ts';

export const subscriptions = [subscribe(orderEvents, {
  async OrderApproved(tx, order) {
    await insertNote(tx, noteOf(order));
    tx.publish(${events}.OrderNoted, { orderId: order.orderId });
  },
  ...ignore('only the approval is noted', '${ignored.join("', '")}'),
})];
`,
    [`${folder}/src/notes/routes.ts`]: `import { LAST_ORDER_ID, amount, orderId } from '@tiffin/contracts';
import { page, pageOf, pageQuery, route } from '@tiffin/kit';
import { z } from 'zod';
import { notesBefore } from './note-table.ts';

export const noteRoutes = [route({
  method: 'GET',
  path: '/api/${name}',
  summary: 'List the orders that ${name} has noted, newest first',
  // An operator may call every route.
  roles: [],
  query: pageQuery(z.guid()),
  response: pageOf(z.object({ orderId, food: amount })),
  async handle({ db, query: { cursor = LAST_ORDER_ID, limit } }) {
    return page(await notesBefore(db, cursor, limit + 1), limit, (note) => note.orderId);
  },
})];
`,
  };
}

export default function newService(names: ServiceNames): NewService {
  const files = filesOf(names);
  const quietly = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'];
  return {
    files,
    commands: [
      // The lock file lists each workspace. Its packages' addresses stay, whatever the user's npm is set to do.
      ['npm', 'install', '--include=dev', '--omit-lockfile-registry-resolved=false', ...quietly],
      ['node_modules/.bin/prettier', '--write', '--ignore-unknown', ...Object.keys(files)],
    ],
    whatItDoes: `GET /api/${names.name} lists the orders that it has heard of`,
  };
}
