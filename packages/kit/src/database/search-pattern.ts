const codePoint = (character: string): string => `\\U${(character.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`;

/**
 * A PostgreSQL regular expression for this text in any letter case. Each character goes by its number, so none has a
 * meaning of its own. `ilike` and `lower` would not do: in the C locale they know only the letters A to Z.
 */
export const searchPattern = (text: string): string =>
  Array.from(text, (character) => {
    const cases = new Set([character, character.toLowerCase(), character.toUpperCase()]);
    return `[${[...cases]
      .filter((it) => /^.$/su.test(it))
      .map(codePoint)
      .join('')}]`;
  }).join('');
