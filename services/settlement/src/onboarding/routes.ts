import { id } from '@tiffin/contracts';
import { namedObject, route, type Route } from '@tiffin/kit';
import { z } from 'zod';
import { PAYEE_KINDS, pathOf, type PayeeKind } from '../ledger/payee.ts';
import { requirePayee } from '../ledger/require-payee.ts';
import { accountToComplete } from './account-to-complete.ts';
import { watchAccount } from './onboarding-table.ts';
import { progress, readProgress } from './read-progress.ts';
import { asProblem, createLink } from './stripe-accounts.ts';
import { wayBack } from './way-back.ts';

const link = namedObject('OnboardingLink', {
  url: z.string().describe("Stripe's page. It opens once, so send the browser there and keep no copy."),
  expiresAt: z.date(),
});

function routesOf(kind: PayeeKind): Route[] {
  const shared = { path: `${pathOf(kind)}/onboarding`, roles: [kind], params: z.object({ id }) };
  return [
    route({
      ...shared,
      method: 'POST',
      summary: `Get a link to the page where a ${kind} sets up its account at Stripe`,
      body: z.object({}),
      response: link,
      async handle(request) {
        const { service, db } = request;
        const payee = await requirePayee(request, kind);
        const back = wayBack(request, kind);
        const account = await accountToComplete(request, payee);
        await watchAccount(db, payee);
        return createLink(service, account, back).catch(asProblem(service));
      },
    }),
    route({
      ...shared,
      method: 'GET',
      summary: `Ask Stripe how far a ${kind}'s account is set up`,
      response: progress,
      handle: async (request) => readProgress(request.service, await requirePayee(request, kind)),
    }),
  ];
}

export const onboardingRoutes = PAYEE_KINDS.flatMap(routesOf);
