import { newSecrets, withServices } from '@tiffin/data-folder';
import { ignoredSettings, type Plan, serviceEnvironment } from './environment.ts';
import { layOut } from './layout.ts';

const services = ['gateway', 'order', 'payment'];
const secrets = withServices(newSecrets(), services);

function plan(changes: Partial<Plan> = {}, cdc = true): Plan {
  const layout = layOut({ services, transport: cdc ? 'kafka' : 'embedded', replicas: cdc ? 2 : 1 }, 100, 8080);
  return {
    ...layout,
    dataFolder: '/data',
    secrets,
    stateful: ['order', 'payment'],
    userEnv: {},
    ...changes,
  };
}

function environmentOf(name: string, given: Plan): NodeJS.ProcessEnv {
  const part = given.processes.find((candidate) => candidate.name === name);
  if (!part) throw new Error(`No process ${name}`);
  return serviceEnvironment(given, part);
}

test("a service gets its own secrets and nobody else's", () => {
  const text = JSON.stringify(environmentOf('order', plan()));
  const { order, payment } = secrets.services;
  expect(text).toContain(order?.databasePassword);
  expect(text).toContain(order?.internalToken);
  const others = [...Object.values({ ...payment }), order?.cdcPassword, secrets.postgresPassword, secrets.signingKey.d];
  for (const secret of others) expect(text).not.toContain(secret);
});

test('every replica is listed, and only the one gateway has the public port', () => {
  expect(plan().processes.map(({ name }) => name)).toEqual(['gateway', 'order', 'order', 'payment', 'payment']);
  expect(environmentOf('gateway', plan())).toMatchObject({
    TIFFIN_PUBLIC_PORT: '8080',
    TIFFIN_SERVICE_URLS:
      'order=http://127.0.0.1:107,order=http://127.0.0.1:108,payment=http://127.0.0.1:109,payment=http://127.0.0.1:110',
  });
  expect(environmentOf('order', plan())).not.toHaveProperty('TIFFIN_PUBLIC_PORT');
});

test('embedded, all services share one port', () => {
  expect(environmentOf('app', plan({}, false))).toMatchObject({
    TIFFIN_PORT: '106',
    TIFFIN_SERVICE_URLS: 'order=http://127.0.0.1:106,payment=http://127.0.0.1:106',
  });
});

test("the user's settings pass through, except those for other servers", () => {
  const userEnv = { TIFFIN_CURRENCY: 'EUR', TIFFIN_JWKS_URL: 'https://id.example', TIFFIN_HOST: '0.0.0.0' };
  const env = environmentOf('order', plan({ userEnv }));
  expect(env).toMatchObject({ TIFFIN_CURRENCY: 'EUR', TIFFIN_HOST: '127.0.0.1' });
  expect(env).not.toHaveProperty('TIFFIN_JWKS_URL');
  expect(ignoredSettings(userEnv)).toEqual(['TIFFIN_JWKS_URL', 'TIFFIN_HOST']);
});

test("neither a service's own server nor a public address leads out of the local stack", () => {
  const userEnv = { TIFFIN_ORDER_DATABASE_URL: 'postgres://db.example', TIFFIN_PUBLIC_HOST: '0.0.0.0' };
  const env = environmentOf('app', plan({ userEnv }, false));
  for (const name of Object.keys(userEnv)) expect(env).not.toHaveProperty(name);
});
