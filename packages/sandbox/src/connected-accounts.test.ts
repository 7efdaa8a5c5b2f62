import { restart, sandbox, stripe, submit, transfer } from '../test/test-sandbox.ts';

const BACK = { return_url: 'https://shop.example/done', refresh_url: 'https://shop.example/again' };
const UNFINISHED = { code: 'insufficient_capabilities_for_transfer' };

const create = async () => (await stripe.accounts.create({ capabilities: { transfers: { requested: true } } })).id;
const linkTo = (account: string) => stripe.accountLinks.create({ account, type: 'account_onboarding', ...BACK });

function browse({ url }: { url: string }, form?: Record<string, string>): Promise<Response> {
  const post = form && { method: 'POST', body: new URLSearchParams(form) };
  return fetch(sandbox.url + new URL(url).pathname, { redirect: 'manual', ...post });
}
const leadsTo = async (...request: Parameters<typeof browse>) => (await browse(...request)).headers.get('location');

async function onboard(account: string, form: Record<string, string>): Promise<void> {
  const link = await linkTo(account);
  const visit = /visit_\w+/.exec(await (await browse(link)).text())?.[0] ?? '';
  expect(await leadsTo(link, { visit, ...form })).toBe(BACK.return_url);
}

test('a new account receives transfers only while it is verified, also after a restart', async () => {
  const destination = await create();
  await onboard(destination, {});
  await expect(transfer({ destination }, 'a')).rejects.toMatchObject(UNFINISHED);
  await onboard(destination, { stage: 'in_review' });
  await restart();
  expect((await stripe.accounts.list()).data).toMatchObject([
    { id: destination, details_submitted: true, capabilities: { transfers: 'pending' } },
  ]);
  expect((await stripe.accounts.retrieveCurrent()).id).toBe('acct_platform');
  await expect(transfer({ destination }, 'b')).rejects.toMatchObject(UNFINISHED);
  await submit(`accounts/${destination}/verify`);
  expect(await transfer({ destination }, 'c')).toMatchObject({ destination });
  await submit(`accounts/${destination}/restrict`);
  await expect(transfer({ destination }, 'd')).rejects.toMatchObject(UNFINISHED);
});

test('a capability that was not requested is not granted', async () => {
  const { id: destination } = await stripe.accounts.create();
  await onboard(destination, { stage: 'verified' });
  await expect(transfer({ destination })).rejects.toMatchObject(UNFINISHED);
});

test('a link that is used or has expired leads to its refresh_url', async () => {
  const account = await create();
  const [used, expired] = [await linkTo(account), await linkTo(account)];
  expect(used.expires_at - used.created).toBe(300);
  expect((await browse(used)).status).toBe(200);
  await submit(`onboarding/${expired.url.split('/').at(-1)}/expire`);
  const led = [await leadsTo(used), await leadsTo(expired), await leadsTo(used, { visit: 'other', stage: 'verified' })];
  expect(led).toEqual(Array(3).fill(BACK.refresh_url));
  expect((await stripe.accounts.retrieve(account)).details_submitted).toBe(false);
});

test('acct_typo is unknown, and acct_closed stays closed', async () => {
  await expect(stripe.accounts.retrieve('acct_typo')).rejects.toMatchObject({
    statusCode: 403,
    code: 'account_invalid',
  });
  await expect(transfer({ destination: 'acct_typo' })).rejects.toMatchObject({ code: 'resource_missing' });
  await expect(linkTo('acct_typo')).rejects.toMatchObject({ param: 'account' });
  await expect(linkTo('acct_closed')).rejects.toThrow('rejected');
  await expect(submit('accounts/acct_closed/verify')).rejects.toThrow('rejected');
});
