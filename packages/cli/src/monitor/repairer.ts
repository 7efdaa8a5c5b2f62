import { type Component, databaseName, type Host } from '@tiffin/kit';
import type pg from 'pg';
import { errorMessage } from '../error-details.ts';
import { withClient } from '../postgres/connection.ts';
import { ConnectApi } from '../provision/connect-api.ts';
import { DROP_SLOT } from '../provision/monitor-login.ts';
import { PROVISION_LOCK } from '../provision/provision.ts';
import { markResend } from '../provision/resend.ts';
import { slotState } from '../provision/slots.ts';
import { hasLostPosition, startAfresh } from '../provision/start-afresh.ts';
import type { CdcServers } from './settings.ts';
import type { Summary } from './summary.ts';

/** A resend needs time to reach the readers, and one that does not help must not follow itself at once. */
const BETWEEN_RESENDS_MS = 300_000;

/** Has connectors send their outboxes again: one whose slot is of no use, or all when a reader has missed records. */
export class Repairer {
  private readonly services: Component[];
  private readonly database: pg.ClientConfig;
  private readonly connect: ConnectApi;
  private readonly host: Host;
  /** A repair that failed halfway. Its connectors were stopped by this monitor, not by a person. */
  private unfinished?: { connectors: string[]; mark: boolean };
  private nextResendAt = 0;
  /** Without its marks a resend closes no gap and only delays live orders, so it is not repeated. */
  private mayMark = true;

  constructor(services: Component[], { connectUrl, database }: CdcServers, host: Host) {
    this.services = services;
    this.database = database;
    this.connect = new ConnectApi(connectUrl, { timeoutMs: 15_000, retryForMs: 10_000 });
    this.host = host;
  }

  /** The summary only says where to look. What decides is read again, under provisioning's lock. */
  async repair({ services }: Summary, signal: AbortSignal): Promise<void> {
    const rows = Object.entries(services);
    const suspects = rows
      .filter(([, { connector }]) => connector === 'running' || connector === 'failed' || connector === 'unassigned')
      .filter(([, { connector, slot }]) => slot && (connector === 'failed' || ['lost', 'missing'].includes(slot.state)))
      .map(([service]) => databaseName(service));
    if (rows.every(([, { group }]) => group && !group.gaps)) this.mayMark = true;
    const hasGaps = rows.some(([, { group }]) => group?.members && group.gaps);
    const missed = hasGaps && this.mayMark && performance.now() >= this.nextResendAt;
    if (suspects.length === 0 && !missed && !this.unfinished) return;

    await withClient({ ...this.database, query_timeout: 15_000 }, async (client) => {
      const { rowCount } = await client.query(`SELECT WHERE pg_try_advisory_lock(${PROVISION_LOCK})`);
      if (!rowCount) return;
      const dropSlot = (name: string): Promise<unknown> => client.query(`SELECT ${DROP_SLOT}($1)`, [name]);
      // Without the right to drop a slot, this fails before any connector is stopped.
      await dropSlot('');
      this.unfinished ??= await this.plan(client, suspects, missed);
      if (!this.unfinished) return;
      const { connectors, mark } = this.unfinished;
      this.host.log.warn({ connectors }, 'sending the outbox again');
      await startAfresh({ connect: this.connect, dropSlot, signal }, connectors, async () => {
        if (!mark) return;
        // The connectors must run again even if this login may not write.
        await markResend(this.services, this.host.env).catch((error: unknown) => {
          this.mayMark = false;
          this.host.log.error({ cause: errorMessage(error) }, 'the resend could not be marked; run tiffin resend');
        });
      });
      if (mark) this.nextResendAt = performance.now() + BETWEEN_RESENDS_MS;
      this.unfinished = undefined;
    });
  }

  /** Whoever leads next knows nothing of an unfinished repair, and a person may take it from there. */
  forget(): void {
    this.unfinished = undefined;
  }

  private async plan(client: pg.Client, suspects: string[], missed: boolean): Promise<Repairer['unfinished']> {
    const statuses = await this.connect.statuses();
    const isMeantToRun = (name: string): boolean =>
      ['RUNNING', 'FAILED'].includes(statuses.get(name)?.connector.state ?? '');
    const all = this.services.map(({ name }) => databaseName(name));
    if (missed && all.every(isMeantToRun)) return { connectors: all, mark: true };

    const connectors: string[] = [];
    for (const name of suspects.filter(isMeantToRun)) {
      const slot = await slotState(client, name);
      // A connector without offsets is about to make its slot.
      const dropped = slot === 'missing' && (await this.connect.hasOffsets(name));
      if (dropped || slot === 'lost' || statuses.get(name)?.tasks.some(hasLostPosition)) connectors.push(name);
    }
    return connectors.length > 0 ? { connectors, mark: false } : undefined;
  }
}
