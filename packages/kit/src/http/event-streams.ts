import type { ServerResponse } from 'node:http';
import { endOnStop } from './listen.ts';
import { makeRoom, type StreamLimits } from './stream-limits.ts';

/** A client takes a few times this much silence for a dead connection. */
const KEEP_ALIVE_MS = 2000;
/** A stream ends after this long. The client then reconnects, which checks its token again. */
const STREAM_FOR_MS = 300_000;

export interface ServerEvent {
  readonly id?: string;
  readonly data: unknown;
}

/** One answer in server-sent events. Its times are by the monotonic clock. */
export class EventStream {
  readonly openedAt = performance.now();
  readonly #response: ServerResponse;
  readonly #forget: () => void;
  #writtenAt = this.openedAt;
  #isOpen = true;

  constructor(response: ServerResponse, forget: () => void) {
    this.#response = response;
    this.#forget = forget;
    const limit = setTimeout(() => this.end(), STREAM_FOR_MS);
    response.on('close', () => {
      clearTimeout(limit);
      this.#close();
    });
  }

  /** It has begun, and the client has read what it was sent. */
  get isReady(): boolean {
    return this.#isOpen && this.#response.headersSent && !this.#response.writableNeedDrain;
  }

  /** Sends the headers and the first events. Until then, the route can still answer with a problem. */
  begin(events: readonly ServerEvent[]): void {
    if (!this.#isOpen) return;
    const headers = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no', connection: 'close' };
    this.#response.writeHead(200, headers).write('retry: 1000\n\n');
    this.send(events);
    endOnStop(this.#response, () => {
      if (this.#close()) this.#response.end();
    });
  }

  /** Call it at least every second, also with no events, to keep the connection alive. */
  send(events: readonly ServerEvent[]): void {
    if (!this.#isOpen || (events.length === 0 && performance.now() - this.#writtenAt < KEEP_ALIVE_MS)) return;
    this.#writtenAt = performance.now();
    const texts = events.map(({ id, data }) => `${id ? `id: ${id}\n` : ''}data: ${JSON.stringify(data)}\n\n`);
    this.#response.write(texts.join('') || ': still here\n\n');
  }

  end(): void {
    this.#close();
    // An orderly end would wait for a client that has stopped reading.
    if (this.#response.writableLength > 0 || !this.#response.headersSent) this.#response.destroy();
    else this.#response.end();
  }

  /** Says whether it was open. */
  #close(): boolean {
    const wasOpen = this.#isOpen;
    this.#isOpen = false;
    this.#forget();
    return wasOpen;
  }
}

/** A replica's open streams of one kind, oldest first. Each has an owner, such as a store, and what its route keeps with it. */
export class EventStreams<State> {
  readonly #open = new Set<State & { readonly owner: string; readonly stream: EventStream }>();

  get all(): (State & { readonly owner: string; readonly stream: EventStream })[] {
    return [...this.#open];
  }

  /** Counts a new stream against the limits. Call it before the stream has cost the database anything. */
  admit(response: ServerResponse, limits: StreamLimits, owner: string, state: State): State & { stream: EventStream } {
    const ofOwner = this.all.filter((other) => other.owner === owner).map(({ stream }) => stream);
    makeRoom(limits, { inAll: this.#open.size, ofOwner }, performance.now())?.end();
    const stream: EventStream = new EventStream(response, () => this.#open.delete(entry));
    const entry = { ...state, owner, stream };
    this.#open.add(entry);
    if (response.destroyed) stream.end();
    return entry;
  }
}
