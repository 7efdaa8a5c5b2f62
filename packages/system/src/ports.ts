import { createHash } from 'node:crypto';
import { createServer, type Server } from 'node:net';
import { errorCode, errorMessage } from './error-details.ts';

export const LOOPBACK = '127.0.0.1';

// Below the range that systems give to outgoing connections, one of which could take a restarting part's port.
const FIRST_PORT = 20_000;
const BLOCK_SIZE = 120;
const BLOCKS = 100;

interface PortBlock {
  first: number;
  release(): Promise<void>;
}

function listen(port: number): Promise<Server> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', reject).listen(port, LOOPBACK, () => resolve(server.unref()));
  });
}

function close(server: Server): Promise<void> {
  return new Promise((resolve) => server.close(() => resolve()));
}

async function tryListen(port: number): Promise<Server | undefined> {
  try {
    return await listen(port);
  } catch (error) {
    if (errorCode(error) === 'EADDRINUSE') return undefined;
    throw new Error(`Cannot listen on port ${port}: ${errorMessage(error)}`);
  }
}

/** Keeps the user's port from everyone else until the returned function is called. */
export async function holdPort(port: number): Promise<() => Promise<void>> {
  const server = await tryListen(port);
  if (!server) throw new Error(`Port ${port} is in use. Stop what listens there, or choose another with --port.`);
  return () => close(server);
}

/**
 * Finds `count` free ports in a row. Listening on the port before them keeps other stacks out of the block, even
 * while a part is down. The search starts from `seed`, so a data folder usually gets the same ports again.
 */
export async function reservePorts(seed: string, count: number): Promise<PortBlock> {
  if (count >= BLOCK_SIZE) throw new Error(`A local stack has at most ${BLOCK_SIZE - 1} ports. Use fewer replicas.`);
  const preferred = createHash('sha256').update(seed).digest().readUInt32BE();
  for (let step = 0; step < BLOCKS; step++) {
    const first = FIRST_PORT + ((preferred + step) % BLOCKS) * BLOCK_SIZE;
    const marker = await tryListen(first);
    if (!marker) continue;
    const ports = Array.from({ length: count }, (_, index) => first + 1 + index);
    const free = (await Promise.all(ports.map(tryListen))).filter((server) => server !== undefined);
    await Promise.all(free.map(close));
    if (free.length === count) return { first: first + 1, release: () => close(marker) };
    await close(marker);
  }
  throw new Error(`Found no ${count} free ports in a row from ${FIRST_PORT} to ${FIRST_PORT + BLOCKS * BLOCK_SIZE}.`);
}

export function localUrl(port: number): string {
  return `http://${LOOPBACK}:${port}`;
}
