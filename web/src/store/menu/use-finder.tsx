import { useState, type ReactNode } from 'react';
import { Button, Field } from '../../ui/index.ts';

const PAGE = 25;
/** A list this short is quicker to read than to search. */
const SHORT = 8;

const plain = (text: string): string => text.normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase();

interface Finder {
  controls: ReactNode;
  isShown: (id: string) => boolean;
  /** Shows an entry until the next search or page, whether it matches or not. */
  pin: (id: string) => void;
}

/** Narrows a long list to one page of the entries whose text has every word that is searched for. */
export function useFinder(label: string, entries: { id: string; text: string }[]): Finder {
  const [{ query, page, pinned }, setView] = useState({ query: '', page: 0, pinned: [] as string[] });
  const wanted = plain(query).split(/\s+/).filter(Boolean);
  const found = entries.filter(({ text }) => wanted.every((word) => plain(text).includes(word)));
  const last = Math.max(0, Math.ceil(found.length / PAGE) - 1);
  const at = Math.min(page, last);
  const onPage = found.slice(at * PAGE, (at + 1) * PAGE);
  const shown = new Set([...onPage.map(({ id }) => id), ...pinned]);
  const turnTo = (to: number): void => setView({ query, page: Math.max(0, Math.min(to, last)), pinned: [] });

  const search = (entries.length > SHORT || query) && (
    <Field
      label={label}
      type="search"
      value={query}
      hint={found.length === 0 && 'Nothing matches.'}
      onChange={({ target }) => setView({ query: target.value, page: 0, pinned: [] })}
      // Enter would send the form that it stands in.
      onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
    />
  );
  const pages = last > 0 && (
    <div className="row">
      <Button aria-disabled={at === 0 || undefined} onClick={() => turnTo(at - 1)}>
        Previous
      </Button>
      <Button aria-disabled={at === last || undefined} onClick={() => turnTo(at + 1)}>
        Next
      </Button>
      <small role="status">
        {at * PAGE + 1}–{at * PAGE + onPage.length} of {found.length}
      </small>
    </div>
  );

  return {
    isShown: (id) => shown.has(id),
    pin: (id) => setView((view) => (view.pinned.includes(id) ? view : { ...view, pinned: [...view.pinned, id] })),
    controls: (
      <>
        {search}
        {pages}
      </>
    ),
  };
}
