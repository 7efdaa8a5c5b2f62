import { Problem } from '../problem.ts';
import type { RouteRequest } from './route.ts';

/** A PUT with `If-None-Match: *` may only create. Call this on finding, under its key, that `what` exists. */
export function refuseIfOnlyCreating({ http }: Pick<RouteRequest, 'http'>, what: string): void {
  if (http.request.get('if-none-match') === '*') throw new Problem(412, 'already_exists', `There is ${what} already.`);
}
