import { Problem, notFound, unavailable } from '@tiffin/kit';
import express, { Router, type ErrorRequestHandler } from 'express';
import { z } from 'zod';

const PATH = '/sandbox/challenge';
const TIMEOUT_MS = 10_000;

const answerSchema = z.strictObject({ clientSecret: z.string().regex(/^\w{1,255}$/), passed: z.boolean() });

const badBody = (): Problem => new Problem(400, 'invalid_request', 'Send JSON with `clientSecret` and `passed`.');

const refuseUnreadable: ErrorRequestHandler = (_error, _request, response, _next) => badBody().send(response);

/** Gives the problem, if the sandbox does not take the answer. */
async function pass(sandbox: string, body: unknown): Promise<Problem | undefined> {
  const { data } = answerSchema.safeParse(body);
  if (!data) return badBody();
  const answer = await fetch(new URL(PATH, sandbox), {
    method: 'POST',
    body: new URLSearchParams({ client_secret: data.clientSecret, passed: String(data.passed) }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => undefined);
  await answer?.body?.cancel();
  if (answer?.ok) return undefined;
  if (answer?.status === 404) return notFound('challenge with this secret');
  if (answer?.status === 400) return new Problem(409, 'challenge_ended', 'This challenge has already ended.');
  return unavailable('The sandbox');
}

/** Lets a browser pass or fail a 3-D Secure challenge of the sandbox. As with Stripe.js, the client secret is all that it shows. */
export function sandboxChallenge(sandbox: string): Router {
  return Router()
    .use(PATH, express.json({ limit: '1kb' }), refuseUnreadable)
    .post(PATH, async (request, response) => {
      const problem = await pass(sandbox, request.body);
      if (problem) problem.send(response);
      else response.status(204).end();
    });
}
