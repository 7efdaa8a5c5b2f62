import { Problem, notFound, unavailable } from '@tiffin/kit';
import express, { Router, type ErrorRequestHandler, type RequestHandler } from 'express';

const PATH = '/sandbox/onboarding';
const TIMEOUT_MS = 10_000;

/** The page shares the web app's origin, where tokens are kept, so it may run no script. */
const HEADERS = {
  'content-security-policy':
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
};

const refuseUnreadable: ErrorRequestHandler = (_error, _request, response, _next) =>
  new Problem(400, 'invalid_request', "Send the page's own form.").send(response);

/** Lets a browser use the sandbox's hosted onboarding page. As at Stripe, the link is all that it shows. */
export function sandboxOnboarding(sandbox: string): Router {
  const pass: RequestHandler<{ link: string }> = async ({ method, params: { link }, body }, response) => {
    // Express hands a HEAD to the handler of a GET, and it must not spend the link.
    if (method === 'HEAD' || !/^\w{1,255}$/.test(link)) return notFound('such onboarding link').send(response);
    const answer = await fetch(new URL(`${PATH}/${link}`, sandbox), {
      method,
      ...(method === 'POST' && typeof body === 'string' && { body }),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => undefined);
    const page = await answer?.text().catch(() => undefined);
    if (!answer || page === undefined || answer.status >= 500) return unavailable('The sandbox').send(response);
    if (answer.status === 404) return notFound('such onboarding link').send(response);
    const location = answer.headers.get('location');
    response.set(HEADERS);
    if (location) response.redirect(answer.status, location);
    else
      response
        .status(answer.status)
        .type(answer.ok ? 'html' : 'json')
        .send(page);
  };
  return Router()
    .use(PATH, express.text({ type: 'application/x-www-form-urlencoded', limit: '1kb' }), refuseUnreadable)
    .get(`${PATH}/:link`, pass)
    .post(`${PATH}/:link`, pass);
}
