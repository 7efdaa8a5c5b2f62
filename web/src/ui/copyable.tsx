import { useRef, useState, type ReactNode } from 'react';
import { Button } from './button.tsx';

/** Text with a button that copies it. `what` names it for a screen reader. */
export function Copyable({ text, what }: { text: string; what: string }): ReactNode {
  const shown = useRef<HTMLElement>(null);
  const [outcome, setOutcome] = useState('');

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('Copied.');
    } catch {
      // A page that is not served over HTTPS has no clipboard, and a browser may refuse it.
      if (shown.current) getSelection()?.selectAllChildren(shown.current);
      setOutcome('This browser does not let the page copy. The text is selected, so copy it yourself.');
    }
  }

  return (
    <div className="row">
      <code ref={shown} className="copyable">
        {text}
      </code>
      <Button aria-label={`Copy ${what}`} onClick={() => void copy()}>
        Copy
      </Button>
      <span role="status">{outcome}</span>
    </div>
  );
}
