// A new service of an app, which keeps notes until it is given its own work.

export interface ServiceNames {
  name: string;
  /** The constant that holds its events. */
  events: string;
  contractsFile: string;
}

export interface NewService {
  /** By their paths in the app. */
  files: Record<string, string>;
  /** Run in the app's folder, once the files are written. */
  commands?: string[][];
  whatItDoes: string;
}

export function notesService({ name, events, contractsFile }: ServiceNames): NewService {
  const folder = `services/${name}`;
  const files = {
    [contractsFile]: `import { event, events } from 'tiffin/kit/declare';
import { z } from 'zod';

export const ${events} = events('${name}', {
  NoteAdded: event(z.object({ noteId: z.guid() }), ({ noteId }) => noteId),
});
`,
    [`${folder}/migrations/001-notes.sql`]: `-- Up Migration
create table notes (id uuid primary key, text text not null);
`,
    [`${folder}/src/index.ts`]: `import { defineService } from 'tiffin/kit';
import { routes } from './routes.ts';

export default defineService({
  name: '${name}',
  migrations: new URL('../migrations', import.meta.url),
  routes,
});
`,
    [`${folder}/src/routes.ts`]: `import { newId, page, pageOf, pageQuery, route } from 'tiffin/kit';
import { z } from 'zod';
import { ${events} } from '../../../${contractsFile}';

const note = z.object({ id: z.guid(), text: z.string() });
type Note = z.infer<typeof note>;

// An operator may call every route. List other roles to admit them too.
const shared = { path: '/api/${name}', roles: [] };

export const routes = [
  route({
    ...shared,
    method: 'POST',
    summary: 'Add a note',
    body: z.object({ text: z.string().min(1).max(500) }),
    status: 201,
    response: note.pick({ id: true }),
    handle({ body, transact }) {
      const id = newId();
      return transact(id, async (tx) => {
        await tx.one\`insert into notes values (\${id}, \${body.text})\`;
        tx.publish(${events}.NoteAdded, { noteId: id });
        return { id };
      });
    },
  }),
  route({
    ...shared,
    method: 'GET',
    summary: 'List the notes, oldest first',
    query: pageQuery(z.guid()),
    response: pageOf(note),
    async handle({ db, query: { cursor = '00000000-0000-0000-0000-000000000000', limit } }) {
      const notes = await db.all<Note>\`select * from notes where id > \${cursor} order by id limit \${limit + 1}\`;
      return page(notes, limit, ({ id }) => id);
    },
  }),
];
`,
    [`${folder}/src/notes.test.ts`]: `import { startTestbed } from 'tiffin/testing';
import { ${events} } from '../../../${contractsFile}';
import service from './index.ts';

let testbed;
beforeEach(async () => (testbed = await startTestbed([service])));
afterEach(() => testbed.stop());

test('a note is kept and announced', async () => {
  const operator = testbed.as('operator');
  const { id } = await operator.post('/api/${name}', { text: 'Hello' });

  expect((await operator.get('/api/${name}')).items).toEqual([{ id, text: 'Hello' }]);
  expect(await testbed.published(${events}.NoteAdded)).toEqual([{ noteId: id }]);
});
`,
  };
  return { files, whatItDoes: `POST /api/${name} adds a note, and GET lists them` };
}
