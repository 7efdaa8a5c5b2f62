import { timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { invalidRequest } from './api-error.ts';
import { type ApiRequest, errorAnswer, type Outcome } from './api.ts';
import { BrowserAnswer } from './browser-answer.ts';
import { newId } from './resources.ts';

const MAX_BODY_BYTES = 64 * 1024;
/** Longer than clients keep an idle connection, so that they never write to one that is closing. */
const KEEP_ALIVE_MS = 120_000;

export function createHttpServer(secretKey: string, serve: (request: ApiRequest) => Outcome): Server {
  const expectedKey = Buffer.from(secretKey);

  function outcomeOf(request: IncomingMessage, body: string | undefined): Outcome {
    try {
      const { method = 'GET', url = '/', headers } = request;
      const queryAt = url.includes('?') ? url.indexOf('?') : url.length;
      const path = url.slice(0, queryAt);
      if (path.startsWith('/v1/')) checkKey(headers.authorization, expectedKey);
      if (body === undefined) throw invalidRequest(`A body has at most ${MAX_BODY_BYTES} bytes.`, {}, 413);
      const payload = method === 'POST' ? body : url.slice(queryAt + 1);
      return serve({ method, path, payload, idempotencyKey: headers['idempotency-key']?.toString() });
    } catch (error) {
      return errorAnswer(error);
    }
  }

  return createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    readBody(request, (body) => {
      const outcome = outcomeOf(request, body);
      if (outcome.delayMs) setTimeout(send, outcome.delayMs, response, outcome).unref();
      else send(response, outcome);
    });
  });
}

/** Gives undefined for a body that is too large. */
function readBody(request: IncomingMessage, then: (body: string | undefined) => void): void {
  const chunks: Buffer[] = [];
  let size = 0;
  request.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  });
  request.on('end', () => then(size <= MAX_BODY_BYTES ? Buffer.concat(chunks).toString() : undefined));
}

function checkKey(authorization: string | undefined, expected: Buffer): void {
  const [scheme = '', credentials = ''] = (authorization ?? '').split(' ');
  let key = '';
  if (scheme.toLowerCase() === 'bearer') key = credentials;
  if (scheme.toLowerCase() === 'basic') key = Buffer.from(credentials, 'base64').toString().split(':')[0] ?? '';
  if (key === '') throw invalidRequest('You did not provide an API key. Use Bearer or Basic authorization.', {}, 401);
  const given = Buffer.from(key);
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
    throw invalidRequest('Invalid API Key provided.', {}, 401);
  }
}

function send(response: ServerResponse, outcome: Outcome): void {
  outcome.done?.();
  if (outcome.drop) {
    response.destroy();
    return;
  }
  if (outcome.body instanceof BrowserAnswer) {
    response.writeHead(outcome.body.status, outcome.body.headers).end(outcome.body.text);
    return;
  }
  const body = JSON.stringify(outcome.body);
  response.writeHead(outcome.status, {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(body),
    'request-id': newId('req'),
    ...(outcome.replayed && { 'idempotent-replayed': 'true' }),
  });
  response.end(body);
}
