import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { findJava } from '@tiffin/local-servers';
import { waitUntil } from '@tiffin/system';
import { cleanUp, run, temporaryFolder, TIFFIN, UpProcess } from './up-process.ts';

interface OtlpSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
}
interface OtlpExport {
  resourceSpans: {
    resource: { attributes: { key: string; value: { stringValue?: string } }[] };
    scopeSpans: { spans: OtlpSpan[] }[];
  }[];
}
type Span = OtlpSpan & { service?: string };

const bodies: string[] = [];
const apiKeys = new Set<unknown>();
const collector = createServer((request, response) => {
  apiKeys.add(request.headers['x-api-key']);
  void text(request).then(
    (body) => {
      if (request.url === '/v1/traces') bodies.push(body);
      response.end('{}');
    },
    () => {},
  );
});

const spansOf = (traceId: string): Span[] =>
  bodies
    .flatMap((body) => (JSON.parse(body) as OtlpExport).resourceSpans)
    .flatMap(({ resource, scopeSpans }) => {
      const service = resource.attributes.find(({ key }) => key === 'service.name')?.value.stringValue;
      return scopeSpans.flatMap(({ spans }) => spans.map((span) => ({ ...span, service })));
    })
    .filter((span) => span.traceId === traceId);

/** From the earliest exported ancestor down to the span. */
function chainTo(span: Span | undefined, spans: Span[]): Span[] {
  const parent = spans.find(({ spanId }) => spanId === span?.parentSpanId);
  return span ? [...chainTo(parent, spans), span] : [];
}

/** Waits for an unbroken chain from the request to a service that reads the order's approval. */
async function approvalChain(traceId: string): Promise<Span[]> {
  let chain: Span[] = [];
  await waitUntil('the spans of an approved order', () => {
    const spans = spansOf(traceId);
    const approved = spans.find(({ name }) => name === 'process OrderApproved');
    chain = chainTo(approved, spans);
    if (chain[0]?.name !== 'POST /api/orders') throw new Error(`got ${spans.map(({ name }) => name).join(', ')}`);
  });
  return chain;
}

const hasJava = findJava() !== undefined;
if (!hasJava) console.warn('SKIPPED: tracing through Kafka, which needs Java 17 or later.');

(hasJava ? describe : describe.skip)('tiffin up --cdc with an OTLP endpoint', () => {
  let up: UpProcess;
  let curl: string;

  beforeAll(async () => {
    await once(collector.listen(0, '127.0.0.1'), 'listening');
    const env = {
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}`,
      OTEL_EXPORTER_OTLP_HEADERS: 'x-api-key=for-the-test',
      OTEL_BSP_SCHEDULE_DELAY: '100',
    };
    up = await new UpProcess([...TIFFIN, 'up', '--cdc'], join(temporaryFolder(), 'data'), { env }).ready();
    curl = /^curl .*$/m.exec(up.output)?.[0] ?? 'false';
  });
  afterAll(async () => {
    await cleanUp();
    collector.close().closeAllConnections();
  });

  test("an order is one trace under the caller's span, along the path of its saga", async () => {
    const [traceId, callerId] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
    await run(['sh', '-c', `${curl} -H 'traceparent: 00-${traceId}-${callerId}-01'`]);
    const chain = await approvalChain(traceId);
    expect(chain[0]?.parentSpanId).toBe(callerId);
    expect(chain.map(({ service }) => service).join(' ')).toMatch(
      /^order (consumer|kitchen) order (payment ){2,}order \w+$/,
    );
    expect(chain.some(({ name }) => name.startsWith('call '))).toBe(true);
    expect([...apiKeys]).toEqual(['for-the-test']);
  });

  test('a request without a traceparent is the root of a trace whose ID is its correlation ID', async () => {
    const answer = await run(['sh', '-c', `${curl} -i`]);
    const [root] = await approvalChain(/^x-correlation-id: (\w+)/im.exec(answer)?.[1] ?? '');
    expect(root?.parentSpanId).toBeUndefined();
  });

  test('no address, card or token is exported', () => {
    const sent = [/"address":"(.+?)"/, /"paymentMethod":"(.+?)"/, /Bearer (.+?)'/].map((it) => it.exec(curl)?.[1]);
    expect(bodies).not.toEqual([]);
    for (const secret of [...sent, 'Bearer', '?q=']) expect(bodies.join()).not.toContain(secret ?? '');
  });

  test('with the collector gone, an order is approved and the stack stops cleanly', async () => {
    collector.close().closeAllConnections();
    await up.placeApprovedOrder();
    expect(await up.signalGroup('SIGINT')).toBe(0);
  });
});
