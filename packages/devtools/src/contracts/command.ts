import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadComponents } from '@tiffin/launcher';
import { currentApp, importFromApp } from '@tiffin/system';
import { type Document, documentOf, messagesIn } from './asyncapi.ts';
import { pageOf } from './catalogue-page.ts';
import { catalogueOf, type Message } from './catalogue.ts';
import { findingsIn } from './check.ts';

const DOCUMENT = 'asyncapi.json';

const currentMessages = async (): Promise<Message[]> =>
  catalogueOf((await importFromApp<object>('contracts')) ?? {}, await loadComponents());

/** Both files say which command writes them. */
const isSomeoneElses = (path: string): boolean =>
  existsSync(path) && !readFileSync(path, 'utf8').includes('tiffin contracts`');

export async function writeContracts({ out }: { out: string }): Promise<void> {
  const [document, page] = [join(out, DOCUMENT), join(out, 'messages.md')];
  const other = [document, page].find(isSomeoneElses);
  if (other) throw new Error(`${other} was not written by this command. Move it, or choose another folder with --out.`);
  const messages = await currentMessages();
  mkdirSync(out, { recursive: true });
  writeFileSync(document, `${JSON.stringify(documentOf(messages), null, 2)}\n`);
  writeFileSync(page, pageOf(messages));
  console.log(`Wrote ${messages.length} messages to ${document} and ${page}.`);
}

function git(...args: string[]): string | undefined {
  const { folder, isBuiltIn } = currentApp();
  const { status, stdout } = spawnSync('git', args, {
    cwd: isBuiltIn ? undefined : folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  return status === 0 ? stdout : undefined;
}

/** Without a ref it is HEAD, which a copy of the source that has no Git history may lack. */
function messagesAt(given: string | undefined): Message[] {
  const ref = given ?? 'HEAD';
  const commit = git('rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`)?.trim();
  if (given && !commit)
    throw new Error(`Git has no commit ${ref} here. Run this in a clone, or name another with --against.`);
  // An app may be one folder of a larger repository.
  const text = commit && git('show', `${commit}:${currentApp().isBuiltIn ? '' : './'}docs/${DOCUMENT}`);
  if (text) return messagesIn(JSON.parse(text) as Document);
  console.error(`${ref} has no docs/${DOCUMENT} to compare with, so only the subscribers' decisions are checked.`);
  return [];
}

export async function checkContracts({ against }: { against?: string }): Promise<void> {
  const messages = await currentMessages();
  const findings = findingsIn(messages, messagesAt(against));
  for (const { topic, types, fault, affects, safeOrder, passes } of findings) {
    console.log(
      `${passes ? 'Note on ' : ''}${topic}: ${fault}\n  In: ${types.join(', ')}\n  Affects: ${affects.join(', ') || 'no subscriber yet'}\n  ${safeOrder}\n`,
    );
  }
  const failures = findings.filter(({ passes }) => !passes);
  console.log(`Checked ${messages.length} messages against ${against ?? 'HEAD'}. Findings: ${failures.length}.`);
  if (failures.length > 0) process.exitCode = 1;
}
