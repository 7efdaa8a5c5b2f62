// The manual's pages, as the tests that check them read them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { marked } from 'marked';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const GENERATED = ['docs/messages.md', 'docs/saga-diagrams.md', 'docs/settings.md'];
export const MANUAL = readdirSync(join(ROOT, 'docs'))
  .map((name) => `docs/${name}`)
  .filter((path) => path.endsWith('.md') && !GENERATED.includes(path));

/** The pages whose `sh` blocks test/slow/manual.test.ts runs, in this order, beside one local stack. */
export const ON_LOCAL_STACK = [
  'quick-start',
  'life-of-an-order',
  'api',
  'commands',
  'payouts',
  'runbooks',
  'recovery',
  'changing',
  'testing',
].map((name) => `docs/${name}.md`);

/** The other places with `sh` blocks, as a page or as PAGE#HEADING, and the suite that runs them. */
export const RUN_ELSEWHERE = {
  'docs/tutorial.md': 'test/slow/extending.test.ts',
  'docs/your-app.md': 'test/slow/own-app/follow-page.ts',
  'docs/one-machine.md': 'test/slow/one-machine/page.test.ts',
  'docs/kubernetes.md#Moving a service': 'test/slow/recovery/servers.test.ts',
  'docs/changing.md#GitHub': 'test/slow/coupling-recipes.test.ts',
  'docs/changing.md#Helm': 'test/slow/coupling-recipes.test.ts',
  'docs/changing.md#Argo CD': 'test/slow/coupling-recipes.test.ts',
};

export const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** A page's blocks of code. One has a `file` if the paragraph before it is only that path. */
export function blocksOf(page, ...languages) {
  const blocks = [];
  let [heading, file] = [];
  void marked.walkTokens(marked.lexer(textOf(page)), ({ type, lang, text }) => {
    if (type === 'heading') heading = text;
    if (type === 'paragraph') file = /^`(\S+)`$/.exec(text)?.[1];
    if (type === 'code') blocks.push({ page, heading, file, lang, text: `${text}\n` });
  });
  return blocks.filter(({ lang }) => languages.length === 0 || languages.includes(lang));
}

export const isRunElsewhere = ({ page, heading }) => page in RUN_ELSEWHERE || `${page}#${heading}` in RUN_ELSEWHERE;
