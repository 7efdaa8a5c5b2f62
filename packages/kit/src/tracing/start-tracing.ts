import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { processLog } from '../log.ts';
import { setting, type Env } from '../settings.ts';
import { useTracer } from './span.ts';

const endpoint = z.url({ protocol: /^https?$/, error: 'expected a URL such as http://collector:4318' }).optional();

/**
 * Where spans go. With neither variable set, tracing is off.
 * @setting OTEL_EXPORTER_OTLP_HEADERS [none] Headers for the collector, as `name=value,name=value`.
 * @setting OTEL_TRACES_SAMPLER [`parentbased_always_on`] Under load, use `parentbased_traceidratio`.
 * @setting OTEL_TRACES_SAMPLER_ARG [none] The share of traces to keep, such as `0.01`.
 * @setting OTEL_RESOURCE_ATTRIBUTES [none] Added to every service. `service.name` is always the service's own.
 * @setting OTEL_BSP_MAX_QUEUE_SIZE [`2048`] Spans that may wait in one process. Further ones are dropped.
 */
export const tracesUrl = setting(
  {
    /** @setting [none] The collector's base URL, to which `/v1/traces` is added. */
    OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
    /** @setting [none] The full URL, which wins over the base URL. */
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint,
  },
  ({ OTEL_EXPORTER_OTLP_ENDPOINT: base, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: exact }): string | undefined => {
    if (exact || !base) return exact;
    const url = new URL(base);
    url.pathname = url.pathname.replace(/\/?$/, '/v1/traces');
    return url.href;
  },
);

/** Spans that the collector has not taken by then are lost. */
const FLUSH_WITHIN_MS = 1000;

/** Loads the SDK if an endpoint is set. Gives the function that sends the last spans, which never throws. */
export async function startTracing(env: Env): Promise<() => Promise<void>> {
  const url = tracesUrl({ env });
  if (!url) return async () => {};
  const { OtlpTracer } = await import('./otlp-tracer.ts');
  const tracer = new OtlpTracer(url, processLog({ env }));
  useTracer(tracer);
  return async () => {
    useTracer(undefined);
    await Promise.race([tracer.stop().catch(() => {}), sleep(FLUSH_WITHIN_MS, undefined, { ref: false })]);
  };
}
