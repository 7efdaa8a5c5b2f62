import Stripe from 'stripe';
import type { Pacer } from './pacer.ts';

type HttpClient = NonNullable<Stripe.StripeConfig['httpClient']>;

/** A request that is refused this often ends as a failure, and its caller tries again later. */
const MAX_REFUSALS = 5;

/** As in `POST /v1/payment_intents/:id/confirm`. */
const endpointOf = (method: string, path: string): string =>
  `${method} ${path.replace(/\?.*/, '').replace(/^(\/v1\/\w+)\/(?!search$)[^/]+/, '$1/:id')}`;

/**
 * Sends each request in its turn, as if it had come `yieldMs` later. Stripe has done nothing for one that it answers with
 * 429, so that is sent again, and keeps its place.
 */
export function pacedHttp(pacer: Pacer, yieldMs = 0): HttpClient {
  const http = Stripe.createNodeHttpClient();
  return {
    getClientName: () => http.getClientName(),
    async makeRequest(...request) {
      const [, , path, method] = request;
      const [endpoint, rank] = [endpointOf(method, path), performance.now() + yieldMs];
      for (let tries = 1; ; tries++) {
        await pacer.turn(endpoint, rank);
        const response = await http.makeRequest(...request);
        const wasRefused = response.getStatusCode() === 429;
        pacer.noteAnswer(endpoint, wasRefused);
        if (!wasRefused || tries === MAX_REFUSALS) return response;
        await response.toJSON().catch(() => {});
      }
    },
  };
}
