import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A store's server on loopback. It keeps each request, and answers as `answer` does. */
export async function startReceiver(answer = (response) => void response.end()) {
  const receiver = { requests: [], connections: 0, answer };
  const server = createServer((request, response) => {
    text(request).then(
      (body) => {
        receiver.requests.push({ path: request.url, headers: request.headers, body });
        receiver.answer(response, request);
      },
      () => response.destroy(),
    );
  });
  server.on('connection', () => receiver.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return Object.assign(receiver, {
    port,
    url: `http://127.0.0.1:${port}/till`,
    stop: () => server.close().closeAllConnections(),
  });
}

export const answering = (status, headers?) => (response) => response.writeHead(status, headers).end('Private words');
