import { answering, startReceiver } from '../../../../test/support/webhook-receiver.ts';
import { isAllowedHost, isPlainlyPrivate } from './address.ts';
import { post } from './post.ts';

describe('by the text alone', () => {
  test.each(
    `127.0.0.1 127.1 2130706433 0x7f.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
     [::1] [::] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::]
     localhost LOCALHOST. a.localhost till till.local db.internal`.split(/\s+/),
  )('%s is private', (host) => expect(isPlainlyPrivate(new URL(`http://${host}/`))).toBe(true));

  test.each(['till.example.com', '172.32.0.1', '[2a00::1]'])('%s may be public', (host) =>
    expect(isPlainlyPrivate(new URL(`https://${host}/`))).toBe(false),
  );

  test('an allowed host is matched whole, and on its port if it has one', () => {
    const allows = isAllowedHost({ env: { TIFFIN_WEBHOOK_ALLOW: 'Till.lan, 10.0.0.7:443,::1' } });
    const allowed = ['http://till.lan:81', 'https://10.0.0.7', 'http://[::1]:9'];
    const others = ['http://a.till.lan', 'http://till.lan.example.com', 'http://10.0.0.7', 'http://127.0.0.1'];
    expect([...allowed, ...others].filter((url) => allows(new URL(url)))).toEqual(allowed);
    expect(() => isAllowedHost({ env: { TIFFIN_WEBHOOK_ALLOW: '10.0.0.0/8' } })).toThrow('TIFFIN_WEBHOOK_ALLOW is not');
  });
});

describe('at the connection', () => {
  let receiver;
  beforeEach(async () => (receiver = await startReceiver()));
  afterEach(() => receiver.stop());

  const namesFor = (v4 = [], v6 = []) => ({ resolve4: async () => v4, resolve6: async () => v6 });
  const send = (host, more = {}) =>
    post(new URL(`${host}:${receiver.port}`), {
      headers: {},
      body: '{}',
      isAllowed: false,
      names: namesFor(),
      ...more,
    });

  test.each([
    ['http://127.0.0.1', namesFor()],
    ['http://[::ffff:127.0.0.1]', namesFor()],
    ['http://till.test', namesFor(['127.0.0.1'])],
    ['https://till.test', namesFor(['127.0.0.1'])],
    ['http://till.test', namesFor([], ['::ffff:127.0.0.1'])],
  ])('%s is refused where it stands for loopback', async (host, names) => {
    await expect(send(host, { names })).rejects.toThrow('The host has a private address.');
    expect(receiver.connections).toBe(0);
  });

  test('a name without an address is said to be that', () =>
    expect(send('http://till.test')).rejects.toThrow("The host's name was not found."));

  test('a redirect is not followed', async () => {
    receiver.answer = answering(307, { location: `${receiver.url}/inside` });
    expect([await send('http://127.0.0.1', { isAllowed: true }), receiver.requests.length]).toEqual([307, 1]);
  });

  test('an endless body is not read, and neither silence nor a switch of protocols is waited for', async () => {
    const closed = new Promise((resolve) => (receiver.answer = (response) => response.on('close', resolve).write('x')));
    expect(await send('http://127.0.0.1', { isAllowed: true })).toBe(200);
    await closed;
    receiver.answer = answering(101, { connection: 'upgrade', upgrade: 'other' });
    await expect(send('http://127.0.0.1', { isAllowed: true })).rejects.toThrow('without an answer');
    receiver.answer = () => {};
    await expect(send('http://127.0.0.1', { isAllowed: true, timeoutMs: 50 })).rejects.toThrow('no answer');
  });
});
