import { hash, randomBytes } from 'node:crypto';
import { mintToken } from '@tiffin/data-folder';
import { DEMO_CONSUMER, DEMO_OPERATOR, DEMO_RIDER, DEMO_STORES } from '@tiffin/demo';

/** Store accounts with no store yet: one to register a store, and one to be added to a team. */
const NEWCOMERS = ['new-owner', 'new-cook'];

/** The web app trades the key for the tokens at the gateway. Each start makes new ones. */
export interface SignIn {
  key: string;
  tokens: string[];
}

export async function newSignIn(dataFolder: string): Promise<SignIn> {
  const tokens = await Promise.all([
    mintToken(dataFolder, 'customer', DEMO_CONSUMER),
    ...DEMO_STORES.map(({ id }) => mintToken(dataFolder, 'store', id)),
    ...NEWCOMERS.map((id) => mintToken(dataFolder, 'store', id)),
    mintToken(dataFolder, 'rider', DEMO_RIDER),
    mintToken(dataFolder, 'operator', DEMO_OPERATOR),
  ]);
  return { key: randomBytes(16).toString('base64url'), tokens };
}

export function signInSettings({ key, tokens }: SignIn): NodeJS.ProcessEnv {
  return { TIFFIN_LOCAL_KEY_DIGEST: hash('sha256', key), TIFFIN_LOCAL_TOKENS: tokens.join(',') };
}

/** A browser does not send the fragment, so the key is in no request's address. */
export function signInLink(url: string, { key }: SignIn): string {
  return `${url}/#key=${key}`;
}
