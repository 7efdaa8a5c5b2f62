// By docs.stripe.com/api/account_links: a link works once, for five minutes, and then leads to its `refresh_url`.
import type { Account } from './account.ts';
import { invalidRequest, ParameterError } from './api-error.ts';
import { BrowserAnswer } from './browser-answer.ts';
import { connectedAccount, isRejected, moveToStage } from './connected-accounts.ts';
import { onboardingPage } from './onboarding-page.ts';
import type { Params } from './params.ts';
import { newId, newObject, nowSeconds } from './resources.ts';

const LIFETIME_SECONDS = 300;

function webAddress(params: Params, name: string): string {
  const url = URL.parse(params.required(name));
  if (url && /^https?:$/.test(url.protocol)) return url.href;
  throw new ParameterError('url_invalid', name, 'Not a valid URL');
}

/** A browser cannot reach the sandbox, so the link is on the site that it returns to, whose gateway passes it on. */
export function createAccountLink(account: Account, params: Params): object {
  const type = params.required('type');
  if (type !== 'account_onboarding') {
    throw new ParameterError('parameter_invalid', 'type', `You cannot create ${type} links for this account.`);
  }
  const urls = { return_url: webAddress(params, 'return_url'), refresh_url: webAddress(params, 'refresh_url') };
  const connected = connectedAccount(account, params.required('account'), 'account');
  if (isRejected(connected)) throw invalidRequest('An account link cannot be created for a rejected account.');
  const fresh = newObject('link', 'account_link');
  const expiry = { expires_at: fresh.created + LIFETIME_SECONDS };
  const { id, object, created } = account.save({ ...fresh, ...urls, ...expiry, account: connected.id, visit: null });
  return { object, created, ...expiry, url: new URL(`/sandbox/onboarding/${id}`, urls.return_url).href };
}

export function openAccountLink(account: Account, id: string): BrowserAnswer {
  const link = account.accountLinks.get(id);
  if (link.visit !== null || nowSeconds() >= link.expires_at) return BrowserAnswer.redirect(link.refresh_url);
  const { visit } = account.save({ ...link, visit: newId('visit') });
  return BrowserAnswer.page(onboardingPage(link.account, visit));
}

/** As at Stripe, coming back to `return_url` does not mean that the holder has finished. */
export function submitOnboarding(account: Account, params: Params, id: string): BrowserAnswer {
  const link = account.accountLinks.get(id);
  if (params.required('visit') !== link.visit || isRejected(connectedAccount(account, link.account))) {
    return BrowserAnswer.redirect(link.refresh_url);
  }
  const stage = params.oneOf('stage', ['verified', 'in_review']);
  if (stage) moveToStage(account, link.account, stage);
  return BrowserAnswer.redirect(link.return_url);
}

export function expireAccountLink(account: Account, id: string): object {
  account.save({ ...account.accountLinks.get(id), expires_at: nowSeconds() });
  return {};
}
