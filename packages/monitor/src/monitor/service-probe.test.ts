import { once } from 'node:events';
import { createServer } from 'node:http';
import { probe, storedFactsOf } from './service-probe.ts';

/** What is known of a service whose replicas answer so when they are asked for their problems. */
async function factsFrom(...answers) {
  const servers = answers.map(([status, problems]) =>
    createServer(({ url }, response) => {
      if (url === '/problems/rooms') response.writeHead(status).end(JSON.stringify({ problems }));
      else response.end('tiffin_parked_messages{service="rooms",state="dead"} 2');
    }).listen(0, '127.0.0.1'),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const probes = await Promise.all(servers.map((server) => probe(`http://127.0.0.1:${server.address().port}`)));
  return storedFactsOf('rooms', probes).finally(() => servers.forEach((server) => server.close()));
}

test('the first replica that answers tells the problems', async () => {
  expect(await factsFrom([200, []])).toEqual({ deadLetters: 2 });
  expect(await factsFrom([500], [200, ['a leak']])).toEqual({ deadLetters: 2, problems: ['a leak'] });
});

test('a service that does not tell them is unknown, and not healthy', async () => {
  expect(await factsFrom([500])).toEqual({});
});
