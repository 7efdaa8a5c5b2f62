import { join } from 'node:path';
import { describeWith } from '../../support/programs.ts';
import { copyOfSource, run } from '../up-process.ts';
import { followPage } from './follow-page.ts';

describeWith(['curl', 'jq', 'helm'])('from npm pack', () =>
  followPage(async () => {
    const folder = await copyOfSource();
    const tarball = (await run(['npm', 'pack', '--silent'], folder)).trim().split('\n').at(-1);
    return { source: join(folder, tarball), folder };
  }),
);
