// Writes docs/saga-diagrams.md from the sagas of every built service. With --print it prints the page instead.
import { readdirSync, writeFileSync } from 'node:fs';
import { sagaDiagram } from 'tiffin/kit';

const services = new URL('../dist/services/', import.meta.url);
const parts = [
  '# Saga diagrams',
  `\`npm run diagrams\` writes this page from the [sagas' definitions](sagas.md). A box is a step, with the message that it
sends. An arrow with no label means that the step is done. \`interruptSaga\` takes the same arrow as a timeout.`,
];
for (const name of readdirSync(services).sort()) {
  const { default: service } = await import(new URL(`${name}/src/index.js`, services).href);
  for (const saga of service.definition?.sagas ?? []) {
    parts.push(
      `## ${saga.name}`,
      `${saga.events ? 'A choreography, started' : 'Orchestrated'} by ${name}. Version ${saga.version}.`,
      ['```mermaid', sagaDiagram(saga), '```'].join('\n'),
    );
  }
}
const page = `${parts.join('\n\n')}\n`;

if (process.argv.includes('--print')) process.stdout.write(page);
else writeFileSync(new URL('../docs/saga-diagrams.md', import.meta.url), page);
