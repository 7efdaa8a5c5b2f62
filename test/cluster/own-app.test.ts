// Deploys the app that build-images.sh has made, by the commands of docs/your-app.md.
import { join } from 'node:path';
import { BOOK, DEPLOY, ENDINGS, ROOMS_TAKEN } from '../slow/own-app/page.ts';
import { shell } from '../slow/shell.ts';
import { CHECKOUT } from '../slow/up-process.ts';
import { eventually } from '../support/eventually.ts';
import { Namespace } from './namespace.ts';

const namespace = new Namespace('own-app');
const app = join(process.env.CLUSTER_DIR, 'hotel');
const inApp = (commands) =>
  shell(`kubectl() { command kubectl --namespace "$HELM_NAMESPACE" "$@"; }\n${commands}`, app, {
    HELM_NAMESPACE: namespace.name,
  });

beforeAll(() => namespace.createEmpty());
afterAll(() => namespace.delete());

test('one saga completes and one is undone, in Pods that Prometheus watches', async () => {
  const [infra, ...rest] = DEPLOY.split('\n');
  await inApp(`${infra} --values '${CHECKOUT}test/cluster/stand-ins.yaml'`);
  const deploying = inApp(`${rest.join('\n')}echo "$TOKEN"`);
  await namespace.deliveringSecrets(deploying);
  const token = (await deploying).trim().split('\n').at(-1);

  const url = `http://${await namespace.addressOf('hotel-gateway', 8080)}`;
  expect(await inApp(`TOKEN=${token}\n${BOOK.replace('http://127.0.0.1:8080', url)}`)).toContain(ENDINGS);
  const read = async (address) => (await fetch(address)).json();
  await eventually(async () =>
    expect(await read(`${url}/api/rooms/taken?night=2030-05-01`)).toEqual(JSON.parse(ROOMS_TAKEN)),
  );

  const prometheus = `http://${await namespace.addressOf('tiffin-infra-prometheus', 9090)}/api/v1/query`;
  const query = encodeURIComponent('sum(tiffin_compensations_total{step="holdRoom",reason="already_booked"})');
  await eventually(async () => expect((await read(`${prometheus}?query=${query}`)).data.result[0].value[1]).toBe('1'));
  const status = await eventually(() => inApp(`npx tiffin status --namespace ${namespace.name}`));
  expect(status).toMatch(/^rooms\s+1\/1\s+dev\s+running/m);
  expect(await namespace.crashed()).toEqual([]);
});
