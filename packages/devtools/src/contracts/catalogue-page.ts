import { handlersOf, type Message } from './catalogue.ts';
import { fieldsOf } from './fields.ts';

const INTRODUCTION = `# The messages

\`npx tiffin contracts\` writes this page from the code, with the schemas in [asyncapi.json](asyncapi.json).
\`npx tiffin contracts check\` says whether a change to them is safe.`;

function rowOf(message: Message): string {
  const ignoring = message.readers.flatMap(({ service, ignoresBecause: why }) =>
    why === undefined ? [] : [`**${service}**: ${why.replace(/[\\|<*_`[]/g, '\\$&').replace(/\s+/g, ' ')}`],
  );
  const marked = [...fieldsOf(message.data)].flatMap(([path, { mustKnow }]) =>
    mustKnow ? `<br>must know \`${path}\`` : [],
  );
  return `| \`${message.type}\`${marked.join('')} | ${handlersOf(message).join(', ')} | ${ignoring.join('<br>')} |`;
}

export function pageOf(messages: readonly Message[]): string {
  const owners = new Map(messages.map(({ topic, owner }) => [topic, owner]));
  const sections = [...owners].map(([topic, owner]) => {
    const rows = messages.filter((message) => message.topic === topic).map(rowOf);
    return [
      `## ${topic}\n`,
      `Owned by ${owner}.\n`,
      '| Message | Handled by | Ignored by |',
      '| - | - | - |',
      ...rows,
    ].join('\n');
  });
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}
