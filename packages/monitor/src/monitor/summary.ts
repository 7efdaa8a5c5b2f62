import { SLOT_STATES } from '@tiffin/provision';
import { z } from 'zod';

/** From the worst to the best. */
export const CONNECTOR_STATES = [
  'missing',
  'failed',
  'stopped',
  'paused',
  'unassigned',
  'restarting',
  'running',
] as const;
export type ConnectorState = (typeof CONNECTOR_STATES)[number];

/** The annotation of the Lease that holds the summary. */
export const SUMMARY_ANNOTATION = 'tiffin.dev/summary';

const slot = z.object({
  state: z.enum(SLOT_STATES),
  /** Whether standbys copy it. Absent before PostgreSQL 17. */
  failover: z.boolean().optional(),
  lagBytes: z.number().optional(),
  retainedBytes: z.number().optional(),
  /** Since it last advanced, or had nothing to read. */
  stalledSeconds: z.number().optional(),
});
export type Slot = z.infer<typeof slot>;

const group = z.object({
  members: z.number(),
  lagByTopic: z.record(z.string(), z.number()),
  /** Partitions in which Kafka has dropped records that the group has not read. */
  gaps: z.number().optional(),
});
export type Group = z.infer<typeof group>;

/** What the leading monitor knows. Whatever a source did not answer is absent. */
const summarySchema = z.object({
  at: z.iso.datetime(),
  /** The services publish for themselves, so there are no connectors or slots. */
  relay: z.boolean().optional(),
  sources: z.record(z.string(), z.boolean()),
  services: z.record(
    z.string(),
    z.object({
      connector: z.enum(CONNECTOR_STATES).optional(),
      slot: slot.optional(),
      group: group.optional(),
      deadLetters: z.number().optional(),
      problems: z.array(z.string()).optional(),
    }),
  ),
});
export type Summary = z.infer<typeof summarySchema>;

export function parseSummary(text: string | undefined): Summary | undefined {
  try {
    return summarySchema.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}
