import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { Server as TcpServer, type Socket } from 'node:net';
import { z } from 'zod';
import { StartRefused, setting, type Env } from '../settings.ts';

export const portSchema = z.coerce.number().int().min(1).max(65_535);

const host = setting(
  {
    /** @setting The address to listen on. */
    TIFFIN_HOST: z.string().default('127.0.0.1'),
  },
  (values) => values.TIFFIN_HOST,
);

/** How long requests in progress may go on once idle connections are closed. */
const FINISH_MS = 5000;
/** `Keep-Alive` counts whole seconds, so it cannot cover a shorter drain. It would only stop clients reusing connections. */
const SHORTEST_KEEP_ALIVE_MS = 1000;
const DRAINING = Symbol('draining');
const draining = new WeakSet<ServerResponse>();

/**
 * For an answer that has no end of its own, such as a stream of events: `end` is called when the server stops, so that
 * the client resumes at another replica and sees no error. Send it with `Connection: close`.
 */
export function endOnStop(response: ServerResponse, end: () => void): void {
  if (draining.has(response)) end();
  else response.once(DRAINING, end);
}

function drain(response: ServerResponse): void {
  if (!response.headersSent) response.setHeader('connection', 'close');
  draining.add(response);
  response.emit(DRAINING);
}

/**
 * Gives the function that stops the server. From then on it takes no connection, and closes each after its next answer.
 * Closing an idle one fails a request that is just being sent on it, so those stay open for `drainMs`. Clients are
 * asked to give up an idle connection sooner than that, since one that kept it longer could meet the close.
 */
export async function listen(
  env: Env,
  port: number,
  listener: RequestListener,
  drainMs = 0,
): Promise<() => Promise<void>> {
  const keepAlive = `timeout=${Math.max(1, Math.floor(drainMs / 2000))}`;
  // By connection, since a pipelined response that is still queued when its connection closes never says so.
  const answering = new Map<Socket, Set<ServerResponse>>();
  // Longer than a load balancer keeps an idle connection, so that it never reuses one as we close it.
  const server = createServer({ keepAliveTimeout: 75_000, maxHeaderSize: 65_536 }, (request, response) => {
    if (drainMs >= SHORTEST_KEEP_ALIVE_MS) response.setHeader('keep-alive', keepAlive);
    const responses = answering.get(request.socket);
    if (server.listening) responses?.add(response.once('close', () => responses.delete(response)));
    else drain(response);
    listener(request, response);
  });
  server.on('connection', (socket) => {
    answering.set(socket, new Set());
    socket.once('close', () => answering.delete(socket));
  });
  try {
    await once(server.listen({ host: host({ env }), port, backlog: 4096 }), 'listening');
  } catch (error) {
    throw new StartRefused(`Cannot listen on port ${port}: ${(error as NodeJS.ErrnoException).code}`);
  }
  return async () => {
    // The HTTP server's own `close` would end idle connections at once.
    const closed = once(TcpServer.prototype.close.call(server), 'close');
    for (const responses of answering.values()) responses.forEach(drain);
    const idleUntil = performance.now() + drainMs;
    const idle = setInterval(() => performance.now() >= idleUntil && server.closeIdleConnections(), 50);
    const cut = setTimeout(() => server.closeAllConnections(), drainMs + FINISH_MS);
    await closed;
    clearInterval(idle);
    clearTimeout(cut);
  };
}
