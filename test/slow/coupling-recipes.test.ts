// Runs the recipes of docs/changing.md, with stand-ins that answer in the formats of gh, helm and argocd.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '../support/programs.ts';
import { CHECKOUT, TIFFIN, cleanUp, run, temporaryFolder } from './up-process.ts';

const page = readFileSync(join(CHECKOUT, 'docs/changing.md'), 'utf8');
const recipeOf = (tool) => page.split(`### ${tool}\n`)[1].match(/```sh\n(.*?)```/s)[1];

/** On six days order goes out and is taken back, payment ships, and order goes out again. On the seventh both just ship. */
function historyOf(service) {
  const days = [1, 2, 3, 4, 5, 6, 7].flatMap((day) => {
    const at = (hour, change, back) => ({ time: `2026-03-0${day}T${hour}:00:00Z`, change, back });
    if (service === 'payment') return [at(12, `PAY-${day}`)];
    const retried = day < 7 ? [at(10, `ORD-${day}`), at(11, `ORD-${day - 1}`, true)] : [];
    return [...retried, at(13, `ORD-${day}`)];
  });
  return [{ time: `2026-02-0${service.length}T10:00:00Z`, change: service === 'order' ? 'ORD-0' : 'PAY-0' }, ...days];
}

const forEachService = (answer) =>
  `case "$*" in ${['order', 'payment'].map((it) => `*${it}*) echo '${answer(historyOf(it))}';;`).join(' ')}
   *) printf 'order\\npayment\\n';; esac`;

/** Newest first, in two pages. */
function deployments(history) {
  const all = history
    .map(({ time, change, back }) => ({ created_at: time, payload: back ? { rollback: true } : { change } }))
    .toReversed();
  return JSON.stringify(all.slice(0, 4)) + JSON.stringify(all.slice(4));
}

const revisions = (history) =>
  JSON.stringify(
    history.map(({ time, change, back }, index) => ({
      revision: index + 1,
      updated: time.replace('Z', '.123456789+09:00'),
      description: index === 0 ? 'Install complete' : back ? `Rollback to ${index - 1}` : change,
    })),
  );

const applications = ['order', 'payment'].map((name) => ({
  metadata: { name },
  status: { history: historyOf(name).map(({ time, change }) => ({ deployedAt: time, revision: change })) },
}));

afterAll(cleanUp);

describeWith(['jq'])('a recipe gives a log that shows the coupled pair', () => {
  test.each([
    ['GitHub', 'gh', forEachService(deployments)],
    ['Helm', 'helm', forEachService(revisions)],
    ['Argo CD', 'argocd', `echo '${JSON.stringify([...applications, { metadata: { name: 'new' }, status: {} }])}'`],
  ])('%s', async (tool, program, script) => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, program), `#!/bin/sh\n${script}\n`, { mode: 0o700 });
    await run(['sh', '-ec', `PATH="$PWD:$PATH"\n${recipeOf(tool)}`], folder);
    expect(JSON.parse(await run([...TIFFIN, 'coupling', 'deploys.jsonl', '--json'], folder)).pairs).toEqual([
      { services: ['order', 'payment'], together: 7, forced: 6, flagged: true, tooFew: false },
    ]);
  });
});
