// On a local stack the sandbox plays Stripe, a folder takes the mail, and a link signs people in.
import { join } from 'node:path';
import { rememberOwnKey, usesSandbox } from '@tiffin/data-folder';
import { GATEWAY } from '@tiffin/launcher';
import type { Plan, StandIns } from '@tiffin/stack';
import { localUrl } from '@tiffin/system';
import { sandboxOf } from './sandbox-part.ts';
import { newSignIn, signInLink, signInSettings } from './sign-in-link.ts';

export default async function standIns(plan: Plan): Promise<StandIns> {
  const { dataFolder, ports, userEnv } = plan;
  const sandbox = usesSandbox(dataFolder, userEnv) ? sandboxOf(plan) : undefined;
  const signIn = await newSignIn(dataFolder);
  return {
    parts: [],
    ...sandbox,
    settingsOf: (services) => ({
      TIFFIN_MAIL_FOLDER: userEnv.TIFFIN_MAIL_FOLDER || join(dataFolder, 'mail'),
      ...(services.includes(GATEWAY) && signInSettings(signIn)),
      ...sandbox?.settingsOf(services),
    }),
    onStart() {
      if (!sandbox) rememberOwnKey(dataFolder);
      else if (userEnv.TIFFIN_STRIPE_PUBLISHABLE_KEY)
        console.error("The sandbox will not know the cards of Stripe's form. Set TIFFIN_STRIPE_KEY too.");
    },
    welcome: [
      ['Web app', signInLink(localUrl(ports.public), signIn)],
      ['Payments', sandbox ? 'the local sandbox; no money moves' : 'your own TIFFIN_STRIPE_KEY'],
    ],
  };
}
