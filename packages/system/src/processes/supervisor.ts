import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { EXIT_REFUSED } from './exit-codes.ts';
import { type Command, type Exit, launch, type Launched } from './launch.ts';
import type { ProcessLedger } from './process-ledger.ts';

/** Parts stop from the first tier to the last, each before what it needs. */
const TIERS = ['service', 'middle', 'storage'] as const;

export interface Part extends Command {
  name: string;
  url: string;
  tier: (typeof TIERS)[number];
  /** Runs before every start and restart. */
  beforeStart?: () => void;
  /** Resolves once the first start is complete. */
  ready: (signal: AbortSignal) => Promise<unknown>;
}

export interface RunningPart {
  name: string;
  pid: number;
  url: string;
}

interface Options {
  logsFolder: string;
  ledger?: ProcessLedger;
  onRestart?: (message: string) => void;
  onChange?: () => void;
}

const FIRST_START_ATTEMPTS = 5;
const STABLE_AFTER_MS = 10_000;

function restartDelayMs(failuresInARow: number): number {
  return Math.min(100 * 2 ** (failuresInARow - 1), 5000);
}

/** Runs the parts of a stack, restarts those that die, and stops them all. */
export class Supervisor {
  private readonly ending = new AbortController();
  private readonly running = new Map<Launched, Part['tier']>();
  private readonly latest = new Map<Part, Launched>();
  private readonly options: Options;

  /** Aborts when the stack stops or a part fails for good, with that failure as its reason. */
  readonly signal = this.ending.signal;

  constructor(options: Options) {
    this.options = options;
  }

  parts(): RunningPart[] {
    return [...this.latest].flatMap(([{ name, url }, { pid }]) => (pid ? [{ name, pid, url }] : []));
  }

  /** Starts a part and keeps it running. Resolves when it is ready. */
  async start(part: Part): Promise<void> {
    let wasReady = false;
    this.keepRunning(part, () => wasReady).catch((error: unknown) => this.ending.abort(error));
    await part.ready(this.signal);
    wasReady = true;
  }

  /** Runs a set-up command to its end, writing to the log of the part that it prepares. */
  async run(name: string, what: string, command: Command): Promise<void> {
    const exit = await this.launch(name, 'service', command).exited;
    this.signal.throwIfAborted();
    if (exit.code !== 0) throw this.failure(name, what, exit);
  }

  async stop(): Promise<void> {
    this.ending.abort(new Error('The stack was stopped'));
    // A frozen database would hold up the services that stop before it.
    for (const child of this.running.keys()) child.thaw();
    for (const tier of TIERS) {
      const children = [...this.running].filter(([, itsTier]) => itsTier === tier);
      await Promise.all(children.map(([child]) => child.stop()));
    }
  }

  private async keepRunning(part: Part, wasReady: () => boolean): Promise<void> {
    for (let failures = 1; ; failures++) {
      part.beforeStart?.();
      const startedAt = performance.now();
      const child = this.launch(part.name, part.tier, part);
      this.latest.set(part, child);
      this.options.onChange?.();

      const exit = await child.exited;
      this.signal.throwIfAborted();
      if (exit.code === EXIT_REFUSED) throw refusal(part.name, exit);
      if (!wasReady() && failures >= FIRST_START_ATTEMPTS) throw this.failure(part.name, part.name, exit);
      if (wasReady() && performance.now() - startedAt > STABLE_AFTER_MS) failures = 1;
      this.options.onRestart?.(`${part.name} ${exit.summary}; restarting it. See ${this.logOf(part.name)}`);
      await delay(restartDelayMs(failures), undefined, { signal: this.signal });
    }
  }

  private launch(name: string, tier: Part['tier'], command: Command): Launched {
    this.signal.throwIfAborted();
    const child = launch(command, this.logOf(name));
    const { pid } = child;
    this.running.set(child, tier);
    if (pid) this.options.ledger?.add(name, pid);
    void child.exited.then(() => {
      this.running.delete(child);
      if (pid) this.options.ledger?.remove(pid);
    });
    return child;
  }

  private failure(name: string, what: string, { summary, output }: Exit): Error {
    const lines = output.slice(-20).map((line) => `  ${line}`);
    return new Error([`${what} ${summary}. The end of ${this.logOf(name)}:`, ...lines].join('\n'));
  }

  private logOf(name: string): string {
    return join(this.options.logsFolder, `${name}.log`);
  }
}

/** The reason is the plain text among the JSON log lines. Replicas share a log, and each gives it. */
function refusal(name: string, { output }: Exit): Error {
  const reason = new Set(output.filter((line) => !line.startsWith('{')));
  return new Error([`${name} refused to start:`, ...reason].join('\n'));
}
