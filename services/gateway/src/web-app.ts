import { fileURLToPath } from 'node:url';
import { currency, timeZone } from '@tiffin/contracts';
import { StartRefused, audienceList, processLog, setting, type Env } from '@tiffin/kit';
import express, { Router } from 'express';
import { z } from 'zod';
import { localSignIn } from './local-sign-in.ts';
import { pagePolicy } from './page-policy.ts';
import { sandboxChallenge } from './sandbox-challenge.ts';
import { sandboxOnboarding } from './sandbox-onboarding.ts';

/** Where scripts/build.js puts the app, beside this service's bundle. */
const BUILT_APP = fileURLToPath(new URL('../web', import.meta.url));

/** The files keep their names from one version to the next, so a browser must ask whether they have changed. */
const HEADERS = new Map([
  ['cache-control', 'no-cache'],
  ['referrer-policy', 'no-referrer'],
]);

const signInSettings = setting(
  {
    TIFFIN_JWT_ISSUER: z.string().optional(),
    TIFFIN_JWT_AUDIENCE: audienceList.optional(),
    TIFFIN_JWT_ROLE_CLAIM: z.string().default('role'),
    /** @setting The web app's client at the identity provider. Without it, the app takes only a pasted token. */
    TIFFIN_OIDC_CLIENT_ID: z.string().optional(),
    /** @setting The scopes that the web app asks for, with spaces between them. */
    TIFFIN_OIDC_SCOPE: z
      .string()
      .refine((scope) => scope.split(' ').includes('openid'), 'must include openid')
      .default('openid'),
  },
  (values) => {
    const { TIFFIN_JWT_ISSUER: issuer = '', TIFFIN_OIDC_CLIENT_ID: clientId, TIFFIN_OIDC_SCOPE: scope } = values;
    if (clientId && !z.url({ protocol: /^https?$/ }).safeParse(issuer).success)
      throw new StartRefused("TIFFIN_JWT_ISSUER must be the provider's URL when TIFFIN_OIDC_CLIENT_ID is set");
    const audience = values.TIFFIN_JWT_AUDIENCE?.[0];
    return { roleClaim: values.TIFFIN_JWT_ROLE_CLAIM, oidc: clientId ? { issuer, clientId, scope, audience } : null };
  },
);

/** Every visitor can read this key, so a secret one must never get this far. */
const publishableKey = setting(
  {
    /** @setting Gives the web app Stripe's card form. It must begin with `pk_`. */
    TIFFIN_STRIPE_PUBLISHABLE_KEY: z
      .string()
      .regex(
        /^pk_\w+$/,
        'expected a publishable key, which begins with pk_. Browsers get it, so never give a secret key',
      )
      .optional(),
  },
  (values) => values.TIFFIN_STRIPE_PUBLISHABLE_KEY,
);

/** Without it the sandbox has no route here, and its other controls never have one. */
const sandboxUrl = setting(
  {
    /** @setting Set if the card processor is the sandbox. The web app then offers its test cards and its challenge. */
    TIFFIN_SANDBOX_URL: z.url({ protocol: /^https?$/ }).optional(),
  },
  (values) => values.TIFFIN_SANDBOX_URL,
);

/** The web app, and the settings that it needs, which anyone may read. Throws if one is not valid. */
export function webApp(env: Env): Router {
  const signIn = localSignIn({ env });
  const sandbox = sandboxUrl({ env });
  const config = {
    currency: currency({ env }),
    timeZone: timeZone({ env }),
    ...signInSettings({ env }),
    local: signIn !== undefined,
    stripePublishableKey: publishableKey({ env }),
    sandbox: sandbox ? true : undefined,
  };
  const policy = pagePolicy(config.oidc?.issuer, processLog({ env }), {
    withStripe: Boolean(config.stripePublishableKey),
  });
  const router = Router();
  if (signIn) router.post('/local-sign-in', signIn);
  if (sandbox) router.use(sandboxChallenge(sandbox), sandboxOnboarding(sandbox));
  router.use(async (_, response, next) => {
    response.setHeader('content-security-policy', await policy());
    next();
  });
  router.get('/web-config.json', (_, response) => void response.setHeaders(HEADERS).json(config));
  return router.use(express.static(BUILT_APP, { setHeaders: (response) => void response.setHeaders(HEADERS) }));
}
