import type { ConnectorState, Slot, Summary } from '../monitor/summary.ts';

/** One row. A field is absent where it does not apply, and null where it could not be read. */
export interface ServiceStatus {
  name: string;
  replicas?: { ready: number; wanted: number };
  reachable?: boolean;
  version?: string | null;
  connector?: ConnectorState | null;
  slot?: Slot['state'] | null;
  slotLagBytes?: number | null;
  /** For how long the slot has not advanced. */
  slotStalledSeconds?: number;
  consumers?: number | null;
  consumerLag?: number | null;
  /** Partitions that wait for a resend. */
  gaps?: number;
  deadLetters?: number | null;
  /** What the service says needs an operator. */
  problems?: string[];
}

export interface Report {
  services: ServiceStatus[];
  /** The age of the monitor's summary, where it is not read live. */
  summary?: { ageSeconds: number; stale: boolean };
  notes: string[];
  /** The problems that no row shows. */
  problems: string[];
}

/** The columns that come from the monitor. */
export function pipelineOf(service: string, summary: Summary | undefined): Partial<ServiceStatus> {
  const { connector, slot, group } = summary?.services[service] ?? {};
  return {
    ...(!summary?.relay && {
      connector: connector ?? null,
      slot: slot?.state ?? null,
      slotLagBytes: slot?.lagBytes ?? null,
      slotStalledSeconds: slot?.stalledSeconds,
    }),
    ...(group?.gaps ? { gaps: group.gaps } : {}),
    consumers: group?.members ?? null,
    consumerLag: group ? Object.values(group.lagByTopic).reduce((sum, lag) => sum + lag, 0) : null,
  };
}

export function sourcesDown({ sources }: Summary): string[] {
  return Object.entries(sources).flatMap(([source, up]) => (up ? [] : `${source}: gives the monitor no answer`));
}
