import type { Trace } from '../trace.ts';

/** IDs and names only: never a body, a token, an address, a query string or an error's message. */
type Attributes = Record<string, string | number | undefined>;

export interface SpanStart {
  readonly name: string;
  readonly kind: 'server' | 'client' | 'consumer' | 'internal';
  readonly attributes?: Attributes;
}

/** It is exported when it ends. One that never ends leaves nothing behind. */
export interface Span {
  /** For the work that this span causes. */
  readonly trace: Trace;
  set(attributes: Attributes): void;
  fail(errorType: string): void;
  end(): void;
}

export interface Tracer {
  start(service: string, parent: Trace, span: SpanStart): Span;
}

/** Undefined while tracing is off, so `tracer?.start(...)` does not even build its arguments. */
export let tracer: Tracer | undefined;

export function useTracer(next: Tracer | undefined): void {
  tracer = next;
}

export const errorType = (error: unknown): string => (error instanceof Error ? error.name : 'Error');
