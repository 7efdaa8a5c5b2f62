import http, { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { unavailable } from '@tiffin/kit';

/** Shorter than a service keeps an idle connection, so that one is never reused as it closes. */
const agent = new http.Agent({ keepAlive: true, timeout: 60_000, maxFreeSockets: 1024 });

/** Until the answer begins. A stream of events may then go on for as long as it likes. */
const ANSWER_WITHIN_MS = 20_000;

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const { connection: _a, 'keep-alive': _b, upgrade: _c, te: _d, expect: _e, trailer: _f, ...rest } = headers;
  return rest;
}

/** Passes a request to the first replica that takes the connection, and streams its answer back. */
export function forward(
  service: string,
  replicas: readonly URL[],
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const [target, ...others] = replicas;
  if (!target) return unavailable(`The ${service} service`).send(response);
  const { method, url: path } = request;
  const upstream = http.request(target, { agent, method, path, headers: endToEnd(request.headers) });
  const timer = setTimeout(() => upstream.destroy(new Error('no answer')), ANSWER_WITHIN_MS);
  let sent = false;

  function sendBody(): void {
    sent = true;
    request.pipe(upstream);
  }
  upstream.on('socket', (socket) => (socket.connecting ? socket.once('connect', sendBody) : sendBody()));

  upstream.on('response', (answer) => {
    clearTimeout(timer);
    const { 'transfer-encoding': _framing, ...headers } = endToEnd(answer.headers);
    response.writeHead(answer.statusCode ?? 502, headers);
    // Not `pipeline`, which builds an error for every answer. One that is cut short must not look complete.
    answer.on('error', () => response.destroy()).pipe(response);
  });

  upstream.on('error', () => {
    clearTimeout(timer);
    if (response.headersSent || response.destroyed) return;
    // A request that may have reached a replica is not sent again: only the caller knows whether that is safe.
    if (sent) request.unpipe(upstream).resume();
    forward(service, sent ? [] : others, request, response);
  });

  response.on('close', () => response.writableFinished || upstream.destroy());
}
