import { setTimeout as delay } from 'node:timers/promises';
import { errorMessage } from '@tiffin/system';
import type { ConnectorConfig } from './connector-config.ts';

export interface TaskStatus {
  state: 'UNASSIGNED' | 'RUNNING' | 'PAUSED' | 'STOPPED' | 'FAILED' | 'RESTARTING';
  trace?: string;
}

export interface ConnectorStatus {
  connector: TaskStatus;
  tasks: TaskStatus[];
}

interface ConnectTimeouts {
  /** For one request. */
  timeoutMs: number;
  /** How long a request is repeated while Connect is starting or rebalancing. */
  retryForMs: number;
}

/** Connect is down, starting or rebalancing. */
export class ConnectUnavailable extends Error {}

/** Kafka Connect's REST API. */
export class ConnectApi {
  private readonly base: string;
  private readonly timeouts: ConnectTimeouts;
  private readonly headers: Record<string, string> = { 'content-type': 'application/json' };

  /** A login in the URL is sent as basic authentication. */
  constructor(url: string, timeouts: ConnectTimeouts = { timeoutMs: 100_000, retryForMs: 10_000 }) {
    this.timeouts = timeouts;
    const { origin, pathname, username, password } = new URL(url);
    this.base = `${origin}${pathname}`.replace(/\/$/, '');
    const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
    if (username) this.headers.authorization = `Basic ${login}`;
  }

  config(name: string): Promise<ConnectorConfig | undefined> {
    return this.call('GET', `/connectors/${name}/config`);
  }

  status(name: string): Promise<ConnectorStatus | undefined> {
    return this.call('GET', `/connectors/${name}/status`);
  }

  /** Of every connector, by name. */
  async statuses(): Promise<Map<string, ConnectorStatus | undefined>> {
    const all = await this.call<Record<string, { status?: ConnectorStatus }>>('GET', '/connectors?expand=status');
    if (!all) throw new Error(`Kafka Connect: ${this.base} has no list of connectors`);
    return new Map(Object.entries(all).map(([name, { status }]) => [name, status]));
  }

  async createStopped(name: string, config: ConnectorConfig): Promise<void> {
    await this.call('POST', '/connectors', { name, config, initial_state: 'STOPPED' });
  }

  async configure(name: string, config: ConnectorConfig): Promise<void> {
    await this.call('PUT', `/connectors/${name}/config`, config);
  }

  async stop(name: string): Promise<void> {
    await this.call('PUT', `/connectors/${name}/stop`);
  }

  async resume(name: string): Promise<void> {
    await this.call('PUT', `/connectors/${name}/resume`);
  }

  async hasOffsets(name: string): Promise<boolean> {
    const stored = await this.call<{ offsets: unknown[] }>('GET', `/connectors/${name}/offsets`);
    return (stored?.offsets.length ?? 0) > 0;
  }

  /** The connector must be stopped. */
  async resetOffsets(name: string): Promise<void> {
    await this.call('DELETE', `/connectors/${name}/offsets`);
  }

  async restartFailed(name: string): Promise<void> {
    await this.call('POST', `/connectors/${name}/restart?includeTasks=true&onlyFailed=true`);
  }

  /** Connect answers 409 or 500 during a rebalance, which every change of a connector causes. */
  private async call<T>(method: string, path: string, body?: unknown): Promise<T | undefined> {
    const deadline = performance.now() + this.timeouts.retryForMs;
    for (;;) {
      const { status, text } = await this.send(method, path, body);
      if (status >= 200 && status < 300) return text ? (JSON.parse(text) as T) : undefined;
      // A worker that is still starting answers everything with its web server's own 404 page.
      const starting = status === 0 || (status === 404 && !text.startsWith('{'));
      if (status === 404 && !starting && method === 'GET') return undefined;
      const isTemporary = starting || status === 409 || status >= 500;
      const failure = `Kafka Connect: ${method} ${this.base}${path} failed: ${status || 'no answer'}, ${text}`;
      if (!isTemporary) throw new Error(failure);
      if (performance.now() >= deadline) throw new ConnectUnavailable(failure);
      await delay(250);
    }
  }

  private async send(method: string, path: string, body: unknown): Promise<{ status: number; text: string }> {
    try {
      const response = await fetch(`${this.base}${path}`, {
        method,
        headers: this.headers,
        body: body === undefined ? undefined : JSON.stringify(body),
        signal: AbortSignal.timeout(this.timeouts.timeoutMs),
      });
      return { status: response.status, text: await response.text() };
    } catch (error) {
      return { status: 0, text: errorMessage(error) };
    }
  }
}
