import type { LookupAddress } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import http from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { useAgent } from 'request-filtering-agent';

const TIMEOUT_MS = 10_000;

type Names = Record<'resolve4' | 'resolve6', (hostname: string) => Promise<string[]>>;

/** The system's own lookup has a few threads for the whole process, which dead name servers would keep busy. */
const DNS: Names = new Resolver({ timeout: 2000, tries: 2 });

/** Why a receiver did not take a webhook. Its owner reads the message, which quotes nothing of the answer. */
export class NotDelivered extends Error {
  override readonly name = 'NotDelivered';
  readonly status: number | null;

  constructor(message: string, status: number | null = null) {
    super(message);
    this.status = status;
  }
}

async function addressesOf(hostname: string, names: Names): Promise<LookupAddress[]> {
  const [v4, v6] = await Promise.all(
    [names.resolve4(hostname), names.resolve6(hostname)].map((found) => found.catch((): string[] => [])),
  );
  return [v4 ?? [], v6 ?? []].flatMap((found, index) => found.map((address) => ({ address, family: index ? 6 : 4 })));
}

const lookupIn =
  (names: Names): LookupFunction =>
  (hostname, { all }, answer) =>
    void addressesOf(hostname, names).then((addresses) => {
      const [first] = addresses;
      if (first) answer(null, all ? addresses : first.address, first.family);
      else answer(new NotDelivered("The host's name was not found."), []);
    });

function explained(error: NodeJS.ErrnoException, timeoutMs: number): NotDelivered {
  if (error instanceof NotDelivered) return error;
  if (error.name === 'AbortError') return new NotDelivered(`There was no answer in ${timeoutMs / 1000} seconds.`);
  // The agent's refusal has no code, and names the address, which is not the owner's to know.
  if (error.message.includes('is not allowed')) return new NotDelivered('The host has a private address.');
  return new NotDelivered(`The request failed (${error.code ?? error.name}).`);
}

interface Post {
  readonly headers: Record<string, string>;
  readonly body: string;
  /** Lifts the check of the address. */
  readonly isAllowed: boolean;
  readonly timeoutMs?: number;
  readonly names?: Names;
}

/** Gives the answer's status. It reads no body, and follows no redirect. */
export function post(
  url: URL,
  { headers, body, isAllowed, timeoutMs = TIMEOUT_MS, names = DNS }: Post,
): Promise<number> {
  const connection = isAllowed ? { agent: false } : { agent: useAgent(url.href, {}), lookup: lookupIn(names) };
  const options = { ...connection, method: 'POST', headers, signal: AbortSignal.timeout(timeoutMs) };
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http).request(url, options, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    });
    request.on('error', (error) => reject(explained(error, timeoutMs)));
    // An answer that switches protocols ends in neither a response nor an error.
    request.on('close', () => reject(new NotDelivered('The connection closed without an answer.')));
    request.end(body);
  });
}
