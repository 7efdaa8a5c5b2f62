import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import type { SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Logger } from '../log.ts';

/** Sends spans as OTLP/HTTP JSON. The SDK drops them in silence, so this logs when an outage begins and ends. */
export function otlpExporter(url: string, log: Logger): SpanExporter {
  const exporter = new OTLPTraceExporter({ url });
  let failing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error && !failing) log.warn({ err: result.error }, 'spans cannot be exported and are dropped');
        if (!result.error && failing) log.info('spans are exported again');
        failing = result.error !== undefined;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}
