import { hash } from 'node:crypto';
import { route } from '../src/index.ts';
import { useTestService } from './test-service.ts';

const start = useTestService();

test('keys that are no good share a rate limit, which spares their lookups and leaves a good key alone', async () => {
  let lookups = 0;
  const apiKeys = {
    prefix: 'key_',
    role: 'till',
    async holderOf(_, digest) {
      lookups++;
      return digest === hash('sha256', 'key_good') ? 'one' : null;
    },
  };
  const ping = route({ method: 'GET', path: '/api/ping', summary: 'Ping', roles: ['till'], handle: async () => {} });
  const { url } = await start({ apiKeys, routes: [ping] }, { TIFFIN_RATE_LIMIT: '1' });
  const statusWith = async (key) =>
    (await fetch(`${url}/api/ping`, { headers: { authorization: `Bearer ${key}` } })).status;
  expect(await statusWith('key_good')).toBe(204);
  const statuses = await Promise.all(Array.from({ length: 40 }, (_, n) => statusWith(`key_${n}`)));
  expect(new Set(statuses)).toEqual(new Set([401, 429]));
  expect(lookups).toBe(1 + statuses.filter((status) => status === 401).length);
  expect(await statusWith('key_good')).toBe(204);
});
