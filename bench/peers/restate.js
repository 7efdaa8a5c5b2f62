// The saga as a Restate workflow with a ctx.run per step, on one node with two partitions instead of the default 24.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { RestatePromise, createEndpointHandler, workflow } from '@restatedev/restate-sdk';

// The process has a network namespace of its own, so these are free.
const [FABRIC, ADMIN, INGRESS, ENDPOINT] = [5122, 9070, 8080, 9080];
const HOST = '127.0.0.1';

// The SDK needs this, which Node 20 lacks.
Promise.withResolvers ??= () => {
  let settle;
  const promise = new Promise((resolve, reject) => (settle = { resolve, reject }));
  return { promise, ...settle };
};

const agent = new http.Agent({ keepAlive: true, maxFreeSockets: 2048 });

async function post(port, path, body) {
  const request = http.request({
    host: HOST,
    port,
    path,
    agent,
    method: 'POST',
    headers: { 'content-type': 'application/json' },
  });
  const [answer] = await once(request.end(JSON.stringify(body)), 'response');
  const said = await text(answer);
  assert(answer.statusCode < 300, said);
  return true;
}

function startServer(folder) {
  const listener = (port) => [`bind-address = "${HOST}:${port}"`, `advertised-address = "http://${HOST}:${port}/"`];
  const config = [
    `base-dir = ${JSON.stringify(folder)}`,
    'default-num-partitions = 2',
    'disable-telemetry = true',
    'disable-prometheus = true',
    'listen-mode = "tcp"',
    `bind-ip = "${HOST}"`,
    `advertised-host = "${HOST}"`,
    ...listener(FABRIC),
    '[admin]',
    'disable-web-ui = true',
    ...listener(ADMIN),
    '[ingress]',
    ...listener(INGRESS),
    '[ingress.ingestion-api]',
    'disable = true',
  ];
  const file = join(folder, 'restate.toml');
  writeFileSync(file, config.join('\n'));
  const program = createRequire(import.meta.url).resolve(
    `@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`,
  );
  const env = { DO_NOT_TRACK: '1', AWS_EC2_METADATA_DISABLED: 'true', RUST_LOG: 'error' };
  const server = spawn(program, ['--config-file', file], { cwd: folder, env, stdio: 'ignore' });
  process.on('exit', () => server.kill('SIGKILL'));
  return server;
}

export async function start({ createOrder, folder, waitUntil }) {
  const services = [
    workflow({
      name: 'createOrder',
      handlers: {
        run: (ctx, order) =>
          createOrder(
            order,
            (name, step) => ctx.run(name, step),
            (steps) => RestatePromise.all(steps),
          ),
      },
    }),
    workflow({ name: 'ready', handlers: { run: async () => true } }),
  ];
  await once(http2.createServer(createEndpointHandler({ services })).listen(ENDPOINT, HOST), 'listening');
  const server = startServer(folder);
  await waitUntil('Restate', () => post(ADMIN, '/deployments', { uri: `http://${HOST}:${ENDPOINT}` }));
  // Enough keys to reach both partitions.
  for (let key = 0; key < 20; key++) await waitUntil('its partitions', () => post(INGRESS, `/ready/${key}/run`, {}));
  return {
    concurrency: 1024,
    parts: [{ name: 'restate', pid: server.pid }],
    run: (order) => post(INGRESS, `/createOrder/${order.id}/run`, order),
    stop: () => server.kill('SIGKILL') && once(server, 'exit'),
  };
}
