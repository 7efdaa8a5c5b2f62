import { blocksOf } from '../../support/manual.ts';

const PAGE = 'docs/your-app.md';
const blocks = blocksOf(PAGE, 'sh').map(({ text }) => text);
export const [MAKE, START, TOKEN, BOOK, OPERATE, ADD, CHECK, DEPLOY] = blocks;
if (blocks.at(-1) !== DEPLOY) throw new Error(`${PAGE} has a block that no test runs`);

export const FILES = blocksOf(PAGE, 'ts').filter(({ file }) => file);

const [first, second, rooms] = blocksOf(PAGE, 'text')[0].text.trim().split('\n');
/** What BOOK prints: how each saga ended, and then the rooms that are taken. */
export const [ENDINGS, ROOMS_TAKEN] = [`${first}\n${second}\n`, rooms];
