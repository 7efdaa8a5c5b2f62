import { appendFileSync, closeSync, createReadStream, ftruncateSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';

const NEWLINE = 0x0a;

/** An append-only JSON Lines file. A line outlives a killed process once `append` returns; it is not fsynced. */
export class Journal<Entry> {
  readonly #fd: number;
  #length: number;

  private constructor(fd: number, length: number) {
    this.#fd = fd;
    this.#length = length;
  }

  /** Replays every whole line, and cuts off a last line that a crash left unfinished. */
  static async open<Entry>(path: string, replay: (entry: Entry) => void): Promise<Journal<Entry>> {
    mkdirSync(dirname(path), { recursive: true });
    const fd = openSync(path, 'a', 0o600);
    try {
      const length = await replayLines(path, replay);
      ftruncateSync(fd, length);
      return new Journal(fd, length);
    } catch (error) {
      closeSync(fd);
      throw error;
    }
  }

  append(entry: Entry): void {
    const line = Buffer.from(`${JSON.stringify(entry)}\n`);
    try {
      appendFileSync(this.#fd, line);
    } catch (error) {
      ftruncateSync(this.#fd, this.#length);
      throw error;
    }
    this.#length += line.length;
  }

  close(): void {
    closeSync(this.#fd);
  }
}

/** Returns the length in bytes of the whole lines. */
async function replayLines<Entry>(path: string, replay: (entry: Entry) => void): Promise<number> {
  let length = 0;
  let lineNumber = 0;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
    rest = Buffer.concat([rest, chunk as Buffer]);
    for (let end = rest.indexOf(NEWLINE); end !== -1; end = rest.indexOf(NEWLINE)) {
      lineNumber += 1;
      try {
        replay(JSON.parse(rest.toString('utf8', 0, end)) as Entry);
      } catch (cause) {
        throw new Error(`Line ${lineNumber} of the sandbox's journal ${path} is damaged`, { cause });
      }
      length += end + 1;
      rest = rest.subarray(end + 1);
    }
  }
  return length;
}
