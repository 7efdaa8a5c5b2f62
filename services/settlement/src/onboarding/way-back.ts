import { Problem, setting, type RouteRequest } from '@tiffin/kit';
import { z } from 'zod';
import type { PayeeKind } from '../ledger/payee.ts';
import type { WayBack } from './stripe-accounts.ts';

export const publicUrl = setting(
  {
    /** @setting Where people open the web app, to which Stripe's onboarding sends them back. */
    TIFFIN_PUBLIC_URL: z
      .url({ protocol: /^https?$/ })
      .regex(/^https?:\/\/[^/?#@]+\/?$/, 'must have only a scheme, a host and a port')
      .optional(),
  },
  (values) => values.TIFFIN_PUBLIC_URL,
);

const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/;

const SCREENS: Record<PayeeKind, string> = { store: '#/store/statement', rider: '#/rider/earnings' };

/** A caller can write any Host header, so without the setting only one that names their own machine is believed. */
export function wayBack({ env, http }: Pick<RouteRequest, 'env' | 'http'>, kind: PayeeKind): WayBack {
  const { host = '' } = http.request.headers;
  const site = URL.parse(publicUrl({ env }) ?? (LOOPBACK.test(host) ? `http://${host}` : ''))?.origin;
  if (!site) {
    const detail = 'Stripe needs an address to send you back to. An operator has to set TIFFIN_PUBLIC_URL.';
    throw new Problem(409, 'no_public_url', detail);
  }
  return { returnUrl: `${site}/${SCREENS[kind]}`, refreshUrl: `${site}/?link=expired${SCREENS[kind]}` };
}
