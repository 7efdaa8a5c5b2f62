import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Slugger from 'github-slugger';
import { marked } from 'marked';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const plainText = ({ tokens, text }) => (tokens ? tokens.map(plainText).join('') : text);

function parse(page) {
  const [links, anchors, slugger] = [[], [], new Slugger()];
  void marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => {
    if (token.type === 'link' || token.type === 'image') links.push(token.href);
    if (token.type === 'heading') anchors.push(slugger.slug(plainText(token)));
  });
  return { links, anchors };
}

const parsed = new Map(PAGES.map((page) => [page, parse(page)]));

function resolves(page, link) {
  const [path, anchor] = link.split('#').map(decodeURIComponent);
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(target)) return false;
  return anchor === undefined || (parsed.get(target) ?? parse(target)).anchors.includes(anchor);
}

test('every relative link in the docs leads to a file, and to a heading if it names one', () => {
  const links = PAGES.flatMap((page) =>
    parsed.get(page).links.flatMap((link) => (URL.canParse(link) ? [] : { page, link })),
  );
  expect(links).not.toEqual([]);
  expect(links.filter(({ page, link }) => !resolves(page, link))).toEqual([]);
});

test('so does every mention of a page in the source', () => {
  const mention = String.raw`\bdocs/[a-z-]+\.md(#[a-z0-9-]+)?`;
  const args = ['grep', '--no-index', '--exclude-standard', '-ohE', mention, '--', ':!*.md', ':!test'];
  const links = [...new Set(execFileSync('git', args, { encoding: 'utf8' }).trim().split('\n'))];
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((link) => !resolves('README.md', link))).toEqual([]);
});
