import { rmSync } from 'node:fs';

export default async function stopStacks() {
  for (const { up, data, smtp, exited } of globalThis.sharedStacks ?? []) {
    up.kill();
    await exited;
    await smtp.stop();
    if (process.env.TIFFIN_TEST_KEEP) console.log(`Kept ${data}`);
    else rmSync(data, { recursive: true, force: true });
  }
}
