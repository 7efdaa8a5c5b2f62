import { setTimeout as delay } from 'node:timers/promises';
import { deal, SeededRandom } from '@tiffin/demo';
import { errorMessage } from '@tiffin/system';
import { BrokenPromise, type Finding } from '../record.ts';
import type { Harness } from './harness.ts';
import { payEveryone } from './pay-everyone.ts';
import { playSettlementRound } from './settlement-round.ts';
import { playStory, SHARES } from './stories.ts';

/** Orders come in bursts, so that even a fast stack has several in flight at once. */
const BURST = 10;
const ORDERS_PER_SECOND = 40;
/** Past this the stack is not keeping up, and more orders would measure the machine and not the faults. */
const MAX_UNDER_WAY = 400;

/** The seeded traffic of a drill. */
export class Load {
  /** Answers that no story expects. */
  readonly #unexpected: Finding[] = [];
  readonly #harness: Harness;
  readonly #seed: number;
  readonly #patienceMs: number;
  readonly #underWay = new Set<string>();
  #started = 0;
  #included = 0;
  #lastEndAt = performance.now();
  #closing = false;

  constructor(harness: Harness, seed: number, patienceMs: number) {
    [this.#harness, this.#seed, this.#patienceMs] = [harness, seed, patienceMs];
    void this.#play('settlement', async () => {
      for (let round = 0; !this.#closing; round++)
        await playSettlementRound(harness, new SeededRandom(seed, 'settlement', round));
    });
  }

  /** Starts stories until there have been `count` in all. */
  async startUpTo(count: number): Promise<void> {
    while (this.#started < count) {
      await this.#waitFor(() => this.#underWay.size < MAX_UNDER_WAY);
      for (const end = Math.min(this.#started + BURST, count); this.#started < end;) {
        const story = deal(SHARES, this.#seed, this.#started);
        const random = new SeededRandom(this.#seed, 'order', ++this.#started);
        void this.#play(`story ${this.#started}, ${story}`, () => playStory(this.#harness, story, random));
      }
      await this.#pause((1000 * BURST) / ORDERS_PER_SECOND);
    }
  }

  /** Plays one more story. Gives its result, or nothing if it fails or outlasts `patienceMs`, which is a finding. */
  async include<Result>(subject: string, story: () => Promise<Result>): Promise<Result | undefined> {
    let result: Result | undefined;
    const ended = this.#play(`${subject}, story ${++this.#included}`, async () => {
      result = await story();
    });
    await Promise.race([ended, this.#pause(this.#patienceMs).catch(() => {})]);
    return result;
  }

  /** Waits for the stories to end and, if they all do, pays everyone. */
  async finish(): Promise<void> {
    this.#closing = true;
    await this.#waitFor(() => this.#underWay.size === 0);
    // No story waits for the refund of a cancelled order.
    await this.include('held calls', () => this.#harness.heldCalls.untilNone());
    if (this.#underWay.size === 0) await this.include('last runs', () => payEveryone(this.#harness));
  }

  /** The stories that have failed, or not ended. */
  get findings(): Finding[] {
    const detail = `It was still waiting after ${this.#patienceMs / 1000} s in which no story ended.`;
    return [...this.#unexpected, ...[...this.#underWay].map((subject) => ({ kind: 'stuck', subject, detail }))];
  }

  #play(subject: string, story: () => Promise<void>): Promise<void> {
    if (this.#underWay.size <= 1) this.#lastEndAt = performance.now();
    this.#underWay.add(subject);
    return story()
      .catch((error: unknown) => {
        const kind = error instanceof BrokenPromise ? 'broken' : 'refused';
        this.#unexpected.push({ kind, subject, detail: errorMessage(error) });
      })
      .then(() => {
        this.#underWay.delete(subject);
        this.#lastEndAt = performance.now();
      });
  }

  async #waitFor(holds: () => boolean): Promise<void> {
    while (!holds() && performance.now() - this.#lastEndAt < this.#patienceMs) await this.#pause(100);
  }

  #pause(ms: number): Promise<void> {
    return delay(ms, undefined, { signal: this.#harness.callers.signal });
  }
}
