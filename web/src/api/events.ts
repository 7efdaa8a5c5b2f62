import { createParser } from 'eventsource-parser';
import { api } from './client.ts';
import { noteAnswer } from './connection.ts';
import { hasCode } from './problem.ts';
import type { ApiUrl, PathWith } from './url.ts';

const RETRY_MS = 1000;
const RETRY_IF_FULL_MS = 10_000;
/** The server writes at least every 2 seconds, so this much silence means that the connection is dead. */
const SILENCE_MS = 6000;

interface Listener {
  /** At the start of each connection. Events wait until it is done. If it takes long, it calls `isAlive` as it goes. */
  onConnect: (signal: AbortSignal, isAlive: () => void) => Promise<void> | void;
  onEvent: (data: unknown) => void;
  onBreak: (cause: unknown) => void;
}

/** EventSource cannot send a token, so this reads a stream with fetch, and resumes as EventSource would. */
export async function followEvents(url: ApiUrl<PathWith<'get'>>, listener: Listener, stop: AbortSignal): Promise<void> {
  let lastId = '';
  while (!stop.aborted) {
    const dead = new AbortController();
    const signal = AbortSignal.any([stop, dead.signal]);
    let retryMs = RETRY_MS;
    let watchdog: number | undefined;
    function watch(): void {
      clearTimeout(watchdog);
      watchdog = window.setTimeout(() => dead.abort(), SILENCE_MS);
    }
    const parser = createParser({
      onEvent({ id, data }) {
        listener.onEvent(JSON.parse(data));
        lastId = id ?? lastId;
      },
    });
    const chunks = new WritableStream<string>({
      write(chunk) {
        watch();
        noteAnswer();
        parser.feed(chunk);
      },
    });
    try {
      watch();
      const headers: Record<string, string> = lastId ? { 'last-event-id': lastId } : {};
      const { body } = await api.fetch(url, { headers, signal });
      watch();
      await listener.onConnect(signal, watch);
      await body?.pipeThrough(new TextDecoderStream()).pipeTo(chunks);
    } catch (error) {
      if (hasCode(error, 'too_many_streams')) retryMs = RETRY_IF_FULL_MS;
      listener.onBreak(error);
    }
    clearTimeout(watchdog);
    dead.abort();
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
}
