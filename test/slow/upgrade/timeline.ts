import { CHECKOUT } from '../up-process.ts';
import { buildRelease } from './build-release.ts';
import { until } from './installation.ts';
import { readBooks } from './old-books.ts';

/** More than there are orders, so that none waits for a rider. */
const RIDERS = 80;

async function payOut({ operator }, stages = ['done']) {
  const { id } = await operator.post('/settlement/runs', {});
  await until('a payout run', async () => stages.includes((await operator.get(`/settlement/runs/${id}`)).stage));
}

// A story that yields one of these moments goes on once it has come. They come in this order.
export const FIRST_RUN = "the release's first payout run";
export const SECOND_RUN = "the release's second payout run";
export const LAST_RUN = "the release's last payout run, which need not finish its transfers";
export const PROCESSOR_SILENT = 'the card processor stopped answering the calls that it carries out';
export const MESSAGES_STOPPED = 'the services stopped taking in messages';
export const CRASHED = "the release's services were killed, with its databases still up";
export const UPGRADED = "the start of today's code";
export const NEW_RUN = "today's first payout run";
export const END = "today's second payout run";

/** Runs stories side by side. One that fails drops out, and the others go on. */
class Cast {
  /** By a story's name: the error that ended it, or null if it ran to its end. */
  outcomes = new Map();
  #waiting;

  constructor(stories, tiffin) {
    this.#waiting = stories.map(({ name, tell }) => ({ name, steps: tell(tiffin) }));
  }

  /** Takes each story that waits for this moment to its next `yield`. */
  async reach(moment) {
    const due = this.#waiting.filter((story) => story.awaits === moment);
    await Promise.all(
      due.map(async (story) => {
        try {
          const { done, value } = await story.steps.next();
          story.awaits = done ? null : value;
          if (done) this.outcomes.set(story.name, null);
        } catch (error) {
          this.outcomes.set(story.name, new Error(`After ${moment ?? 'the start of the release'}: ${error.stack}`));
        }
      }),
    );
  }
}

/** Plays the stories on a release, and leaves its data folder stopped. */
export async function playRelease(tiffin, release, stories) {
  const cast = new Cast(stories, tiffin);
  await tiffin.start(await buildRelease(release));
  await tiffin.processor('/sandbox/faults', JSON.stringify({ holdRefunds: true }));
  for (let n = 0; n < RIDERS; n++) await tiffin.operator.put(`/riders/rider-${n}`, { available: true });
  await cast.reach();
  for (const moment of [FIRST_RUN, SECOND_RUN, LAST_RUN]) {
    await payOut(tiffin, moment === LAST_RUN ? ['transferring', 'done'] : ['done']);
    await cast.reach(moment);
  }
  await tiffin.processor('/sandbox/faults', JSON.stringify({ holdRefunds: true, delayMs: 3_600_000 }));
  await cast.reach(PROCESSOR_SILENT);
  for (const service of await tiffin.databases()) await tiffin.breakWrites(service, 'kit.inbox', 'true');
  await cast.reach(MESSAGES_STOPPED);
  const books = await readBooks(tiffin);
  await tiffin.crash(() => cast.reach(CRASHED));
  return { cast, books };
}

/** Starts today's code on what `playRelease` left, and plays the stories to their ends. */
export async function playToday(tiffin, cast) {
  await tiffin.start(CHECKOUT);
  await cast.reach(UPGRADED);
  for (const moment of [NEW_RUN, END]) {
    await payOut(tiffin);
    await cast.reach(moment);
  }
}
