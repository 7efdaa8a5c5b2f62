import { z } from 'zod';
import { stripeSettings } from './client.ts';

const schema = z.object(stripeSettings);

test('the address defaults to Stripe itself, never to the sandbox', () => {
  expect(schema.parse({ TIFFIN_STRIPE_KEY: 'sk_test_1' }).TIFFIN_STRIPE_URL).toBe('https://api.stripe.com');
});

test.each([
  ['TIFFIN_STRIPE_KEY', undefined],
  ['TIFFIN_STRIPE_KEY', 'sk_test_1\n'],
  ['TIFFIN_STRIPE_URL', 'localhost:1234'],
  ['TIFFIN_STRIPE_URL', 'http://localhost:1234/v1'],
])('%s = %j is refused by name', (name, value) => {
  const parsed = schema.safeParse({ TIFFIN_STRIPE_KEY: 'sk_test_1', [name]: value });
  expect(parsed.error?.issues[0]?.path).toEqual([name]);
});
