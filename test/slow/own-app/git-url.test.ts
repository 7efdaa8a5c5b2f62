import { pathToFileURL } from 'node:url';
import { describeWith } from '../../support/programs.ts';
import { copyOfSource, run } from '../up-process.ts';
import { followPage } from './follow-page.ts';

describeWith(['curl', 'jq', 'helm'])('from a Git URL', () =>
  followPage(async () => {
    const folder = await copyOfSource();
    const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    await run([...git, 'init', '--quiet'], folder);
    await run([...git, 'add', '.'], folder);
    await run([...git, 'commit', '--quiet', '--message', 'The working tree'], folder);
    return { source: `git+${pathToFileURL(folder).href}`, folder };
  }),
);
