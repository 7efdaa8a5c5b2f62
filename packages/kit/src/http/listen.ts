import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { z } from 'zod';
import { StartRefused, setting, type Env } from '../settings.ts';

export const portSchema = z.coerce.number().int().min(1).max(65_535);

const host = setting({ TIFFIN_HOST: z.string().default('127.0.0.1') }, (values) => values.TIFFIN_HOST);

const DRAIN_MS = 3000;

/** Gives a function that stops listening, lets requests in progress end, and cuts those that do not. */
export async function listen(env: Env, port: number, listener: RequestListener): Promise<() => Promise<void>> {
  // Longer than a load balancer keeps an idle connection, so that it never reuses one as we close it.
  const server = createServer({ keepAliveTimeout: 75_000, maxHeaderSize: 65_536 }, listener);
  try {
    await once(server.listen({ host: host({ env }), port, backlog: 4096 }), 'listening');
  } catch (error) {
    throw new StartRefused(`Cannot listen on port ${port}: ${(error as NodeJS.ErrnoException).code}`);
  }
  return async () => {
    const idle = setInterval(() => server.closeIdleConnections(), 50);
    const cut = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await once(server.close(), 'close');
    clearInterval(idle);
    clearTimeout(cut);
  };
}
