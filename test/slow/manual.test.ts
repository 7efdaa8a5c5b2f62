// Runs the manual's commands and SQL beside a local stack, and renders its values. test/unit/manual.test.ts checks the rest.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSecrets } from '@tiffin/data-folder';
import { blocksOf, isRunElsewhere, ON_LOCAL_STACK, textOf } from '../support/manual.ts';
import { describeWith } from '../support/programs.ts';
import { shell } from './shell.ts';
import { CHECKOUT, cleanUp, run, temporaryFolder, TIFFIN, UpProcess } from './up-process.ts';

afterAll(cleanUp);

describeWith(['curl', 'jq', 'psql', 'hledger'])('beside npm start', () => {
  const [folder, backups] = [temporaryFolder(), temporaryFolder()];
  let up;

  beforeAll(async () => {
    // `npx tiffin` is the built command, and the folder is a repository, as a clone is.
    mkdirSync(join(folder, 'bin'));
    writeFileSync(join(folder, 'bin/npx'), `#!/bin/sh\nshift\nexec '${TIFFIN.join("' '")}' "$@"\n`, { mode: 0o755 });
    cpSync(join(CHECKOUT, 'docs/asyncapi.json'), join(folder, 'docs/asyncapi.json'));
    await shell(
      'git init -q && git add docs && git -c user.name=T -c user.email=t@example.com -c commit.gpgsign=false commit -qm Start',
      folder,
    );
    // The page's webhook has a name that is not ours, and its store gets no ticket, so nothing is sent to it.
    up = await new UpProcess([...TIFFIN, 'up'], join(folder, '.tiffin')).ready();
  });

  /** What each page must print, besides ending with 0. */
  const SHOWS = {
    'docs/quick-start.md': /Findings: 0/,
    'docs/life-of-an-order.md': /"kind": "sale"[^]*18284/,
    'docs/api.md': /"total":\s*27500[^]*whsec_/,
    'docs/commands.md': /APPROVED[^]*Healthy\.[^]*Findings: 0/,
    'docs/payouts.md': /Tablet repair[^]*miscellaneous/,
    'docs/runbooks.md': /"items"/,
    'docs/recovery.md': /restores every database/,
    'docs/changing.md': /Findings: 0[^]*order.*payment/,
    'docs/testing.md': /"status":\s*"won"/,
  };

  test.each(ON_LOCAL_STACK)('the commands of %s work', async (page) => {
    const commands = blocksOf(page, 'sh')
      .flatMap((block) => (isRunElsewhere(block) ? [] : block.text))
      .join('')
      .replaceAll('http://127.0.0.1:8080', up.stack.url)
      .replaceAll('/mnt/backup', backups);
    expect(await shell(commands, folder, { PATH: `${folder}/bin:${process.env.PATH}` })).toMatch(SHOWS[page]);
  });

  test.each(blocksOf('docs/runbooks.md', 'sql'))('the SQL of $heading runs', async ({ text }) => {
    // The setting is PostgreSQL 17's. test/slow/recovery/servers.test.ts shows it on 18.
    const statements = text.replace('show synchronized_standby_slots;', '');
    const env = { PGPASSWORD: readSecrets(up.data).postgresPassword, SQL: statements };
    const psql = `psql ${up.part('postgres').url}/tiffin_order -U postgres -v ON_ERROR_STOP=1 <<<"$SQL"`;
    expect(await shell(psql, folder, env)).toMatch(/\(\d+ rows?\)/);
  });
});

describeWith(['helm', 'promtool'])('YAML', () => {
  const saved = (text) => {
    const file = join(temporaryFolder(), 'block.yaml');
    writeFileSync(file, text);
    return file;
  };

  test.each(blocksOf('docs/kubernetes.md', 'yaml'))('the values under $heading change the chart', async ({ text }) => {
    const trial = [
      'helm',
      'template',
      'charts/tiffin',
      '-f',
      'charts/tiffin/values-trial.yaml',
      `--set=secrets.seed=${'s'.repeat(32)}`,
    ];
    expect(await run([...trial, '-f', saved(text)], CHECKOUT)).not.toBe(await run(trial, CHECKOUT));
  });

  test.each(blocksOf('docs/monitoring.md', 'yaml'))('Prometheus takes the file under $heading', async ({ text }) => {
    const file = saved(text.replace('observability/', `${CHECKOUT}observability/`));
    expect(await run(['promtool', 'check', 'config', file])).toMatch(/SUCCESS: \d+ rule files found/);
  });
});

test('each benchmark that the manual names exists, with its options', async () => {
  const lines = [...new Set(textOf('docs/benchmarks.md').match(/(?<=npm run bench -- )[a-z][^`\n#]*/g))];
  expect(lines.length).toBeGreaterThan(10);
  for (const line of lines) {
    const [name, ...words] = line.split(' ');
    const help = await run([process.execPath, 'bench/run.js', name, '--help'], CHECKOUT);
    expect(help).toMatch(new RegExp(`^Usage: .*${name}`));
    for (const option of words.filter((word) => word.startsWith('--'))) expect(help).toContain(option);
  }
});
