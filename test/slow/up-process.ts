import { type ChildProcess, execFile, spawn, type SpawnOptions } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { findStack } from '@tiffin/client';
import { readStackFile, type StackFile } from '@tiffin/data-folder';
import { reservePorts, waitUntil } from '@tiffin/system';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
/** The command as the test run has built it. bin/tiffin.js would build it again at each call. */
export const TIFFIN = [process.execPath, join(CHECKOUT, 'dist/packages/cli/src/main.js')];

const processes: UpProcess[] = [];
const folders: string[] = [];

/** The environment of a user's shell: without what npm and the test run have added. */
export function shellEnvironment(): NodeJS.ProcessEnv {
  const added = /^(npm_(?!config_(registry|cache|userconfig)$)|NODE_(OPTIONS|ENV)$|JEST_)/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !added.test(name)));
}

export async function run([program = '', ...args]: string[], cwd?: string): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env: shellEnvironment() })).stdout;
}

/** Has mode 700, and is deleted by `cleanUp`. */
export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tiffin-test-')));
  folders.push(folder);
  return folder;
}

/** Arguments for a stack whose clients outlive a restart. With `--port 0` its address depends on the stacks beside it. */
export async function lastingPort(): Promise<string[]> {
  return ['--port', String((await reservePorts(randomUUID(), 1)).first)];
}

/** What a clone would hold if the working tree were committed. */
export async function copyOfSource(): Promise<string> {
  const copy = temporaryFolder();
  const files = await run(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'], CHECKOUT);
  for (const file of files.split('\0').filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(copy, file));
  }
  return copy;
}

/** A `tiffin up` in its own process group, as a shell runs it. */
export class UpProcess {
  readonly data: string;
  readonly pid: number;
  readonly exited: Promise<number | null>;
  output = '';
  private readonly child: ChildProcess;

  constructor([program = '', ...args]: string[], data: string, options: SpawnOptions = {}) {
    const port = args.includes('--port') ? [] : ['--port', '0'];
    const env = { ...shellEnvironment(), ...options.env };
    this.data = data;
    this.child = spawn(program, [...args, '--data', data, ...port], { ...options, env, detached: true });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.on('data', (chunk: Buffer) => (this.output += chunk.toString()));
    }
    this.exited = new Promise((resolve) => this.child.on('close', resolve));
    if (!this.child.pid) throw new Error(`Cannot run ${program}`);
    this.pid = this.child.pid;
    processes.push(this);
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  get stack(): StackFile {
    const stack = readStackFile(this.data);
    if (!stack) throw new Error(`There is no stack.json. The output:\n${this.output}`);
    return stack;
  }

  part(name: string): StackFile['parts'][number] {
    const part = this.stack.parts.find((candidate) => candidate.name === name);
    if (!part) throw new Error(`The stack has no part ${name}`);
    return part;
  }

  async ready(): Promise<this> {
    const settled = (): boolean => this.output.includes('Ctrl-C stops it') || !this.running;
    await waitUntil('tiffin up', settled, { timeoutMs: 400_000 });
    if (!this.running) throw new Error(`tiffin up exited with ${await this.exited}:\n${this.output}`);
    return this;
  }

  /** A terminal sends Ctrl-C to the whole group. */
  signalGroup(signal: NodeJS.Signals): Promise<number | null> {
    if (this.running) process.kill(-this.pid, signal);
    return this.exited;
  }

  /** Pastes the printed command into a shell, and gives the order's ID. */
  async pasteCurl(): Promise<string> {
    const answer = await run(['sh', '-c', /^curl .*$/m.exec(this.output)?.[0] ?? 'false']);
    const { id } = JSON.parse(answer) as { id?: string };
    if (!id) throw new Error(`No order was placed: ${answer}`);
    return id;
  }

  async waitForApproval(orderId: string): Promise<void> {
    const operator = await findStack({ data: this.data }).as('operator', 'test');
    await waitUntil(`order ${orderId} to be approved`, async () => {
      const { state } = await operator.get<{ state: string }>(`/api/orders/${orderId}`);
      if (state !== 'APPROVED') throw new Error(`it is ${state}`);
    });
  }

  async placeApprovedOrder(): Promise<string> {
    const id = await this.pasteCurl();
    await this.waitForApproval(id);
    return id;
  }
}

export async function stopAll(): Promise<void> {
  await Promise.all(processes.splice(0).map((up) => up.signalGroup('SIGINT')));
}

export async function cleanUp(): Promise<void> {
  await stopAll();
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
