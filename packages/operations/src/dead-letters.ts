import { type ApiClient, ApiProblem, findStack, servicesUnder, type StackOptions } from '@tiffin/client';
import { printable, table, waitUntil } from '@tiffin/system';
import { listAll } from './list-all.ts';

const PATH = '/api/dead-letters';

interface DeadLetter {
  service: string;
  id: string;
  topic: string;
  key: string;
  type: string | null;
  error: string;
  attempts: number;
  waitingBehind: number;
  body?: string;
}

interface Outcome {
  outcome: string;
  operator: string | null;
}

type LetterOptions = StackOptions & { service?: string };

const pathOf = (service: string, id: string): string => `${PATH}/${service}/${encodeURIComponent(id)}`;

async function read(operator: ApiClient, service: string, id: string): Promise<DeadLetter | undefined> {
  try {
    return { ...(await operator.get<DeadLetter>(pathOf(service, id))), service };
  } catch (error) {
    if (error instanceof ApiProblem && error.status === 404) return undefined;
    throw error;
  }
}

async function findOne(id: string, options: LetterOptions): Promise<{ operator: ApiClient; letter: DeadLetter }> {
  const operator = await findStack(options).as('operator', 'tiffin-cli');
  const services = await servicesUnder(operator, PATH);
  const asked = options.service ? [options.service] : services;
  const holders = (await Promise.all(asked.map((service) => read(operator, service, id)))).filter(
    (it) => it !== undefined,
  );
  const [letter] = holders;
  if (!letter) throw new Error(`There is no dead letter ${id} in ${asked.join(', ')}.`);
  if (holders.length > 1)
    throw new Error(`${holders.map((it) => it.service).join(' and ')} hold ${id}. Pick one with --service.`);
  return { operator, letter };
}

export async function listDeadLetters(options: StackOptions & { json?: boolean }): Promise<void> {
  const { items: letters, failure } = await listAll<DeadLetter>(PATH, options);
  const rows = letters.map((it) => [
    it.service,
    it.id,
    it.type ?? '?',
    it.key,
    it.waitingBehind,
    it.error.slice(0, 100),
  ]);
  if (options.json) console.log(JSON.stringify(letters, null, 2));
  else if (rows.length > 0) console.log(table([['SERVICE', 'ID', 'TYPE', 'KEY', 'BEHIND', 'ERROR'], ...rows]));
  if (failure) throw new Error(failure);
  if (!options.json && rows.length === 0) console.log('No dead letters.');
}

export async function showDeadLetter(id: string, options: LetterOptions): Promise<void> {
  const { body = '', ...fields } = (await findOne(id, options)).letter;
  console.log(`${table(Object.entries(fields).map(([name, value]) => [name, value ?? '?']))}\n\n${printable(body)}`);
}

export async function replayDeadLetter(id: string, options: LetterOptions): Promise<void> {
  const { operator, letter } = await findOne(id, options);
  await operator.post(`${pathOf(letter.service, id)}/replay`);
  const after = await waitUntil(
    `${letter.service} to try the message`,
    async () => {
      const now = await read(operator, letter.service, id);
      return now?.attempts === letter.attempts ? false : now;
    },
    { timeoutMs: 30_000 },
  );
  if (after) throw new Error(`It failed again, and is still a dead letter: ${printable(after.error)}`);
  const { outcome, operator: by } = await operator.get<Outcome>(`${pathOf(letter.service, id)}/outcome`);
  if (outcome === 'discarded') throw new Error(`It was not applied: ${printable(by ?? '')} discarded it meanwhile.`);
  console.log(`${letter.service} ${outcome} ${id}.`);
}

export async function discardDeadLetter(id: string, options: LetterOptions): Promise<void> {
  const { operator, letter } = await findOne(id, options);
  await operator.post(`${pathOf(letter.service, id)}/discard`);
  console.log(`${letter.service} discarded ${id}.`);
}
