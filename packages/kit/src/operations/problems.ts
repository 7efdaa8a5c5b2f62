import { z } from 'zod';
import type { Service } from '../core/service.ts';
import { route, type Route } from '../http/route.ts';

/** Says, in a phrase with no personal data, what an operator has to see to now, if anything. */
export type ProblemCheck = (service: Service) => Promise<string | undefined>;

export async function problemsOf(service: Service, checks: readonly ProblemCheck[]): Promise<{ problems: string[] }> {
  function failed(error: unknown): string {
    service.log.error({ err: error }, 'a check for problems failed');
    return 'one of its checks failed (see its log)';
  }
  const found = await Promise.all(checks.map((check) => check(service).catch(failed)));
  return { problems: found.flatMap((problem) => problem ?? []) };
}

export const problemsRoute = (name: string, checks: readonly ProblemCheck[]): Route =>
  route({
    method: 'GET',
    path: `/api/problems/${name}`,
    summary: `Read what needs an operator in ${name}`,
    tag: 'Operations',
    roles: [],
    response: z.object({ problems: z.array(z.string()) }),
    handle: ({ service }) => problemsOf(service, checks),
  });
