import { TIFFIN, UpProcess, temporaryFolder } from './up-process.ts';

/** Starts an embedded stack for one suite. Import test/support's modules after this, and they use it. */
export async function startOwnStack(env) {
  const up = await new UpProcess([...TIFFIN, 'up', '--no-demo'], temporaryFolder(), { env }).ready();
  process.env.TIFFIN_TEST_EMBEDDED = up.data;
  return up;
}
