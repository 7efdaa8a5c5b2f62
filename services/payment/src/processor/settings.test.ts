import { startTestbed } from '@tiffin/testing';
import { eventually } from '../../../../test/support/eventually.ts';
import { startTemporarySandbox } from '../../../../test/support/temporary-sandbox.ts';
import payment from '../index.ts';
import { stripe } from './settings.ts';

test('replicas divide the limit among them, and take over the part of one that stops', async () => {
  const sandbox = await startTemporarySandbox();
  const testbed = await startTestbed([], {
    settings: { ...sandbox.settings, TIFFIN_STRIPE_ENDPOINT_RATE_LIMIT: '30' },
  });
  const hasRoom = ({ service }, room) =>
    eventually(async () => {
      await stripe.shareLimits.run(service, new AbortController().signal);
      expect(stripe.room(service)).toBe(room);
    });
  try {
    const [first, second] = [await testbed.start(payment), await testbed.start(payment)];
    await hasRoom(first, 30);
    await second.stop();
    await hasRoom(first, 60);
  } finally {
    await testbed.stop();
    await sandbox.remove();
  }
});
