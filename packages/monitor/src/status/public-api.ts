import { type ApiClient, ApiProblem, servicesUnder, type StackAccess } from '@tiffin/client';
import { within } from '@tiffin/kit';
import { GATEWAY, serviceNames } from '@tiffin/launcher';
import type { Report, ServiceStatus } from './report.ts';

const TIMEOUT_MS = 5000;

async function countDeadLetters(operator: ApiClient, service: string): Promise<number> {
  let count = 0;
  for await (const _ of operator.items(`/api/dead-letters/${service}`)) count++;
  return count;
}

async function rowOf(operator: ApiClient, name: string): Promise<ServiceStatus> {
  try {
    if (name !== GATEWAY) {
      const asked = Promise.all([
        countDeadLetters(operator, name),
        operator.get<{ problems: string[] }>(`/api/problems/${name}`),
      ]);
      const [deadLetters, { problems }] = await within(TIMEOUT_MS, asked);
      return { name, reachable: true, deadLetters, ...(problems.length > 0 && { problems }) };
    }
    await within(TIMEOUT_MS, operator.get('/api/openapi.json'));
    return { name, reachable: true };
  } catch (error) {
    if (error instanceof ApiProblem && [401, 403].includes(error.status)) {
      throw new Error(`TIFFIN_TOKEN must be a valid operator's token. ${error.message}`);
    }
    return { name, reachable: false, ...(name !== GATEWAY && { deadLetters: null }) };
  }
}

/** The gateway omits a service that has never answered it, so this app's own list is used if it may be the same app. */
async function namesAt(operator: ApiClient): Promise<string[]> {
  const listed = await within(TIMEOUT_MS, servicesUnder(operator, '/api/dead-letters')).catch(() => []);
  const own = serviceNames();
  return listed.every((name) => own.includes(name)) ? own : [GATEWAY, ...listed].sort();
}

export async function publicApiReport(stack: StackAccess): Promise<Report> {
  const operator = await stack.as('operator', 'tiffin-cli');
  return {
    services: await Promise.all((await namesAt(operator)).map((name) => rowOf(operator, name))),
    notes: ['The public API tells no more. Replicas, versions, connectors and lag need --namespace.'],
    problems: [],
  };
}
