import { useRef } from 'react';
import { api, changedElsewhere } from '../api.ts';

/**
 * Gives a function that saves a form's fields, unless someone else has changed them since the form opened.
 * `fieldsOf` picks those fields, and the rest stay as they are stored.
 */
export function useSave<Fields extends object>(
  path: string,
  opened: Fields | undefined,
  fieldsOf: (stored: Fields) => Fields,
): (edited: Fields) => Promise<void> {
  const textOf = (fields: Fields): string => JSON.stringify(fieldsOf(fields));
  // What may be stored without being someone else's work. A save that got no answer may have been carried out.
  const ours = useRef(opened ? [textOf(opened)] : []);
  return async (edited) => {
    await api.update<Fields>(path, (stored) => {
      if (!ours.current.includes(textOf(stored))) throw changedElsewhere();
      ours.current.push(textOf(edited));
      return { ...stored, ...edited };
    });
    ours.current = [textOf(edited)];
  };
}
