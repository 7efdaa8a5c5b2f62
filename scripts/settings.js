// Writes docs/settings.md from the `@setting` tags in the source. With --print it prints the page instead.
//
//   @setting [DEFAULT] TEXT        directly above the setting's schema, from which a missing default is taken
//   @setting NAME [DEFAULT] TEXT   anywhere
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesUnder } from './files-under.js';

const root = fileURLToPath(new URL('..', import.meta.url));

/** A setting stands in the first section whose pattern fits its `PATH NAME`. */
const SECTIONS = [
  [/^services\/notification/, 'Mail and webhooks'],
  [/^packages\/(stripe|marketplace)|_(STRIPE|SANDBOX)_/, 'Stripe and the sandbox'],
  [/_(JWT|JWKS|OIDC)/, 'Sign-in'],
  [/^(services|packages\/contracts)/, 'The marketplace'],
  [/ OTEL_/, 'Tracing'],
  [/^packages\/kit\/src\/(background|messages|sagas|log)|_(RATE_LIMIT|POOL_SIZE)$/, 'Every service'],
  [
    /^packages\/kit/,
    'Wiring',
    '`tiffin up` and the chart set these themselves, and `tiffin run` all but the database URL.',
  ],
  [/^packages\/gateway/, 'The gateway'],
  [
    /^packages\/provision/,
    'Provisioning',
    'It also reads the transport, the database URLs and passwords, and the settings for Kafka.',
  ],
  [
    /^packages\/monitor/,
    'The monitor',
    "It also reads the database URLs, the services' URLs, and the settings for Kafka and Connect.",
  ],
  [/^/, 'Commands'],
];

const INTRODUCTION = `# Settings

\`npm run settings\` writes this page from the code. Settings are environment variables, and an empty one counts as unset. A bad one
stops the start with exit code 78, and is named. A duration is a number and a unit: \`500ms\`, \`30s\`, \`10m\`, \`2h\` or \`7d\`.`;

/** A doc comment, and the property that follows it with the lines that continue that. */
const COMMENT = /^( *)\/\*\*((?:(?!\*\/)[^])*)\*\/\n(?: *((?:TIFFIN|OTEL)_\w+): (.*(?:\n\1[ )}].*)*))?/gm;
const TAG = /^(?:((?:TIFFIN|OTEL)_\S+) (?=\[))?(?:\[(.*?)\] )?(.*)$/;

function defaultOf(schema) {
  const literal = /(?:\bduration|\.default|\.prefault)\(('[^']*'|[\w.]+)\)/.exec(schema)?.[1];
  if (literal) return `\`${literal.replace(/^'|'$|(?<=\d)_(?=\d)/g, '')}\``;
  return schema.includes('.optional()') ? 'none' : 'required';
}

function settingsIn(path) {
  return [...readFileSync(path, 'utf8').matchAll(COMMENT)].flatMap(([, , comment, property, schema]) => {
    const tags = comment
      .replace(/\s*\n *\* ?/g, ' ')
      .split('@setting ')
      .slice(1);
    return tags.map((tag) => {
      const [, name = property, fallback, text] = TAG.exec(tag.trim());
      if (!name) throw new Error(`A @setting in ${path} has no name, and no schema below it.`);
      const section = SECTIONS.find(([pattern]) => pattern.test(`${relative(root, path)} ${name}`));
      return { name, fallback: fallback ?? defaultOf(schema), text, section };
    });
  });
}

const cell = (text) => text.replace(/(?<![`\w])(TIFFIN_\w+)/g, '`$1`').replaceAll('|', '\\|');

const settings = ['packages', 'services']
  .flatMap((parent) => readdirSync(join(root, parent)).flatMap((name) => filesUnder(join(root, parent, name, 'src'))))
  .sort()
  .flatMap(settingsIn);
const ORDER = [
  'The marketplace',
  'Stripe and the sandbox',
  'Mail and webhooks',
  'Sign-in',
  'Every service',
  'The gateway',
];
const placeOf = ([, title]) => (ORDER.includes(title) ? ORDER.indexOf(title) : ORDER.length);
const sections = SECTIONS.toSorted((a, b) => placeOf(a) - placeOf(b)).map((section) => {
  const [, title, note] = section;
  const rows = settings
    .filter((it) => it.section === section)
    .map(({ name, fallback, text }) => `| \`${name}\` | ${cell(fallback)} | ${cell(text)} |`);
  const table = ['| Setting | Default | Meaning |', '| - | - | - |', ...rows].join('\n');
  return [`## ${title}`, note ?? [], table].flat().join('\n\n');
});
const page = `${[INTRODUCTION, ...sections].join('\n\n')}\n`;

if (process.argv.includes('--print')) process.stdout.write(page);
else writeFileSync(join(root, 'docs/settings.md'), page);
