import http, { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { endOnStop, unavailable } from '@tiffin/kit';

/** Shorter than a service keeps an idle connection, so that one is never reused as it closes. */
const agent = new http.Agent({ keepAlive: true, timeout: 60_000, maxFreeSockets: 1024 });

/** Until the answer begins. A stream of events may then go on for as long as it likes. */
const ANSWER_WITHIN_MS = 20_000;

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const { connection: _a, 'keep-alive': _b, upgrade: _c, te: _d, expect: _e, trailer: _f, ...rest } = headers;
  return rest;
}

function passAnswer(answer: IncomingMessage, response: ServerResponse): void {
  const { 'transfer-encoding': _framing, ...headers } = endToEnd(answer.headers);
  const isStream = headers['content-type']?.startsWith('text/event-stream');
  response.writeHead(answer.statusCode ?? 502, isStream ? { ...headers, connection: 'close' } : headers);
  // Not `pipeline`, which builds an error for every answer. One that is cut short must not look complete.
  answer.on('error', () => response.writableEnded || response.destroy()).pipe(response);
  if (!isStream) return;
  endOnStop(response, () => {
    answer.unpipe(response).destroy();
    response.end();
  });
}

/**
 * A replica that stops closes its idle connections, perhaps just as one is reused. A read can then be sent again. A
 * write holds its body back until the replica answers `100 Continue`, so until then it is known not to have been made.
 */
function headersFor({ headers }: IncomingMessage, isRead: boolean): IncomingHttpHeaders {
  const { 'content-length': length, 'transfer-encoding': _framing, ...rest } = endToEnd(headers);
  if (isRead) return rest;
  // Chunks give an empty body an end to hold back.
  const framing = Number(length) > 0 ? { 'content-length': length } : { 'transfer-encoding': 'chunked' };
  return { ...rest, ...framing, expect: '100-continue' };
}

/** Passes a request to the first replica that takes it, and streams its answer back. */
export function forward(
  service: string,
  replicas: readonly URL[],
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const [target, ...others] = replicas;
  if (!target) return unavailable(`The ${service} service`).send(response);
  const { method, url: path } = request;
  const isRead = method === 'GET' || method === 'HEAD';
  const upstream = http.request(target, { agent, method, path, headers: headersFor(request, isRead) });
  let canSendAgain = true;
  const timer = setTimeout(() => {
    canSendAgain = upstream.socket?.connecting ?? true;
    upstream.destroy(new Error('no answer'));
  }, ANSWER_WITHIN_MS);

  if (isRead) upstream.end();
  upstream.on('continue', () => {
    // Only the caller knows whether it is safe to repeat a write that may have been made.
    canSendAgain = false;
    request.pipe(upstream);
  });

  upstream.on('response', (answer) => {
    clearTimeout(timer);
    passAnswer(answer, response);
  });

  upstream.on('error', () => {
    clearTimeout(timer);
    if (response.headersSent || response.destroyed) return;
    if (canSendAgain) return forward(service, upstream.reusedSocket ? replicas : others, request, response);
    request.unpipe(upstream).resume();
    unavailable(`The ${service} service`).send(response);
  });

  response.on('close', () => response.writableFinished || upstream.destroy());
}
