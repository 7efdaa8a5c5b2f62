import { useState, type ReactNode } from 'react';
import { Button } from '../../ui/index.ts';

interface SearchBoxProps {
  label: string;
  /** What can be typed. */
  hint: string;
  /** The search that is in force. */
  value?: string;
  onSearch: (text: string) => void;
}

/** It searches on Enter, and when it is emptied, so that Back does not step through each letter. */
export function SearchBox({ label, hint, value = '', onSearch }: SearchBoxProps): ReactNode {
  const [typed, setTyped] = useState({ text: value, over: value });
  if (typed.over !== value) setTyped({ text: value, over: value });
  return (
    <form
      role="search"
      className="search"
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(typed.text.trim());
      }}
    >
      <input
        type="search"
        aria-label={label}
        placeholder={hint}
        maxLength={200}
        autoComplete="off"
        value={typed.text}
        onChange={({ target }) => {
          setTyped({ text: target.value, over: value });
          if (value && !target.value) onSearch('');
        }}
      />
      <Button type="submit">Search</Button>
    </form>
  );
}
