import { hash } from 'node:crypto';
import { checkWiring, ownWiring } from './wiring.ts';

const stateful = ['kitchen', 'order'];
const TOKENS = { TIFFIN_KITCHEN_INTERNAL_TOKEN: 'k', TIFFIN_ORDER_INTERNAL_TOKEN: 'o' };

test('services in one process need no settings to reach and trust each other', () => {
  const placement = { here: ['gateway', ...stateful], stateful };
  const env = { ...TOKENS, TIFFIN_TRANSPORT: 'embedded', TIFFIN_PORT: '9000' };
  checkWiring(placement, env);
  expect(ownWiring(placement, env)).toEqual({
    TIFFIN_SERVICE_URLS: 'kitchen=http://127.0.0.1:9000,order=http://127.0.0.1:9000',
    TIFFIN_INTERNAL_CALLERS: `kitchen=${hash('sha256', 'k')},order=${hash('sha256', 'o')}`,
  });
});

test.each([
  ['0.0.0.0', '127.0.0.1'],
  ['::1', '[::1]'],
  ['127.0.0.2', '127.0.0.2'],
])('on %s they meet at %s, and a given address stays', (TIFFIN_HOST, host) => {
  const env = { TIFFIN_HOST, TIFFIN_PORT: '9000', TIFFIN_SERVICE_URLS: 'order=http://order' };
  expect(ownWiring({ here: stateful, stateful }, env).TIFFIN_SERVICE_URLS).toBe(
    `order=http://order,kitchen=http://${host}:9000`,
  );
});

test.each([
  [['gateway'], {}, /^TIFFIN_SERVICE_URLS is required$/],
  [['order'], {}, /^TIFFIN_SERVICE_URLS .*: kitchen\nTIFFIN_INTERNAL_CALLERS .*: kitchen$/],
  [['order'], { TIFFIN_SERVICE_URLS: 'kitchen=http://kitchen' }, /^TIFFIN_INTERNAL_CALLERS .*: kitchen$/],
  [['gateway', 'order'], { TIFFIN_TRANSPORT: 'embedded' }, /^TIFFIN_TRANSPORT .* also run kitchen$/],
])('%j with %j is refused', (here, env, message) => {
  expect(() => checkWiring({ here, stateful }, env)).toThrow(message);
});

test('a gateway alone starts without a service that is not deployed yet, and warns of it', () => {
  const warnings = checkWiring({ here: ['gateway'], stateful }, { TIFFIN_SERVICE_URLS: 'order=http://order' });
  expect(warnings).toEqual([expect.stringMatching(/^TIFFIN_SERVICE_URLS .*: kitchen$/)]);
});
