import { setTimeout as delay } from 'node:timers/promises';
import { errorCode, errorMessage } from '@tiffin/system';
import type pg from 'pg';
import { ConnectUnavailable } from './connect-api.ts';

/** Names what an error says to wait for, or nothing where waiting would not help. */
type Reason = (error: unknown) => string | undefined;

/** Repeats `attempt` while it fails for a temporary reason. */
type Retrying = <T>(reason: Reason, attempt: () => Promise<T>) => Promise<T>;

const INTERVAL_MS = 2000;

/** No address yet, nobody listening, or PostgreSQL's "the database system is starting up". */
const NOT_UP = /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|EPERM|57P03)$/;

export const forPostgres =
  ({ host, port = 5432 }: pg.ClientConfig): Reason =>
  (error) => {
    const silent = /^(timeout expired|Connection terminated)/.test(errorMessage(error));
    return silent || NOT_UP.test(errorCode(error) ?? '') ? `PostgreSQL at ${host}:${port}` : undefined;
  };

/** A starting cluster may also lack brokers for a topic's replicas, or not know a login yet. */
export const forKafka: Reason = (error) =>
  error instanceof Error && error.name.startsWith('KafkaJS') ? 'Kafka' : undefined;

/** The kubelet takes a minute or two to put a new or changed Secret into Connect's running Pods. */
export const forConnect: Reason = (error) => {
  if (error instanceof ConnectUnavailable) return 'Kafka Connect';
  const lacksPassword = errorMessage(error).includes('password authentication failed');
  return lacksPassword ? "Kafka Connect to have the connectors' passwords" : undefined;
};

/** kafkajs keeps the reasons why topics were not created in `errors`. */
function causeOf(error: unknown): string {
  const first: unknown = error instanceof Error && 'errors' in error && Array.isArray(error.errors) && error.errors[0];
  return errorMessage(first || error);
}

/** Says once what it is waiting for. Each wait ends after `limitMs`, with the last failure. */
export function retryUpTo(limitMs: number, signal?: AbortSignal): Retrying {
  return async (reason, attempt) => {
    const deadlines = new Map<string, number>();
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        const what = reason(error);
        if (!what) throw error;
        if (!deadlines.has(what)) console.log(`Waiting for ${what}: ${causeOf(error)}`);
        const deadline = deadlines.get(what) ?? performance.now() + limitMs;
        deadlines.set(what, deadline);
        const left = deadline - performance.now();
        if (left <= 0) {
          throw new Error(`Waited ${limitMs / 1000} s (TIFFIN_PROVISION_WAIT) for ${what}: ${causeOf(error)}`);
        }
        await delay(Math.min(left, INTERVAL_MS), undefined, { signal });
      }
    }
  };
}
