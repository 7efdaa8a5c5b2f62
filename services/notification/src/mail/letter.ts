import escapeHtml from 'escape-html';

/** A paragraph, or a table of labels and amounts. */
type Block = string | readonly (readonly [label: string, amount: string])[];

/** What a mail says, all of it as plain text. */
export interface Letter {
  readonly subject: string;
  readonly blocks: readonly Block[];
}

const textOf = (block: Block): string =>
  typeof block === 'string' ? block : block.map(([label, amount]) => `${label}: ${amount}`).join('\n');

function htmlOf(block: Block): string {
  if (typeof block === 'string') return `<p>${escapeHtml(block)}</p>`;
  const rows = block.map(
    ([label, amount]) =>
      `<tr><td>${escapeHtml(label)}</td><td align="right" style="white-space: nowrap">${escapeHtml(amount)}</td></tr>`,
  );
  return `<table width="100%" cellpadding="4">\n${rows.join('\n')}\n</table>`;
}

export const rendered = ({ subject, blocks }: Letter): Record<'subject' | 'text' | 'html', string> => ({
  subject,
  text: `${blocks.map(textOf).join('\n\n')}\n`,
  html: `<!doctype html>
<html lang="en">
<head><meta name="viewport" content="width=device-width, initial-scale=1"><title>${escapeHtml(subject)}</title></head>
<body style="max-width: 36em; font-family: sans-serif">
${blocks.map(htmlOf).join('\n')}
</body>
</html>
`,
});
