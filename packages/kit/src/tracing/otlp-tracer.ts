import * as otel from '@opentelemetry/api';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, RandomIdGenerator } from '@opentelemetry/sdk-trace-base';
import type { Logger } from '../log.ts';
import { hasParentSpan, type Trace } from '../trace.ts';
import { otlpExporter } from './otlp-exporter.ts';
import type { Span, SpanStart, Tracer } from './span.ts';

const KINDS = {
  server: otel.SpanKind.SERVER,
  client: otel.SpanKind.CLIENT,
  consumer: otel.SpanKind.CONSUMER,
  internal: otel.SpanKind.INTERNAL,
};

const spanIds = new RandomIdGenerator();

/** Import this file only when tracing is on: it loads the SDK, which reads its `OTEL_*` variables itself. */
export class OtlpTracer implements Tracer {
  readonly #processor: BatchSpanProcessor;
  readonly #tracers = new Map<string, otel.Tracer>();
  /** A root span keeps the trace ID that `continueTrace` made, which is also the correlation ID in the log. */
  #traceId = '';

  constructor(url: string, log: Logger) {
    this.#processor = new BatchSpanProcessor(otlpExporter(url, log));
  }

  start(service: string, parent: Trace, { name, kind, attributes }: SpanStart): Span {
    const { correlationId } = parent;
    const [, traceId = '', spanId = '', flags = ''] = parent.traceparent.split('-');
    const remote = { traceId, spanId, traceFlags: parseInt(flags, 16), isRemote: true };
    this.#traceId = traceId;
    const span = this.#tracerOf(service).startSpan(
      name,
      { kind: KINDS[kind], attributes: { ...attributes, 'tiffin.correlation_id': correlationId } },
      hasParentSpan(parent) ? otel.trace.setSpanContext(otel.ROOT_CONTEXT, remote) : otel.ROOT_CONTEXT,
    );
    const own = span.spanContext();
    return {
      trace: { correlationId, traceparent: `00-${own.traceId}-${own.spanId}-0${own.traceFlags & 1}` },
      set: (more) => void span.setAttributes(more),
      fail: (type) => void span.setAttribute('error.type', type).setStatus({ code: otel.SpanStatusCode.ERROR }),
      end: () => span.end(),
    };
  }

  stop(): Promise<void> {
    return this.#processor.shutdown();
  }

  /** A provider has one `service.name`, so each service gets its own. They share the queue and the exporter. */
  #tracerOf(service: string): otel.Tracer {
    const known = this.#tracers.get(service);
    if (known) return known;
    const tracer = new BasicTracerProvider({
      resource: defaultResource()
        .merge(resourceFromAttributes({ 'service.namespace': 'tiffin' }))
        .merge(detectResources({ detectors: [envDetector] }))
        .merge(resourceFromAttributes({ 'service.name': service })),
      idGenerator: { generateTraceId: () => this.#traceId, generateSpanId: () => spanIds.generateSpanId() },
      spanProcessors: [this.#processor],
    }).getTracer('tiffin');
    this.#tracers.set(service, tracer);
    return tracer;
  }
}
