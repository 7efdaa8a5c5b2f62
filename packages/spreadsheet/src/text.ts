import { isUtf8 } from 'node:buffer';

/** The message reads on from "The file". */
export class UnreadableFile extends Error {
  /** As a spreadsheet numbers it. */
  readonly row: number;

  constructor(row: number, message: string) {
    super(message);
    this.row = row;
  }
}

export function textOf(bytes: Uint8Array): string {
  if (isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes);
  throw new UnreadableFile(1, 'is not text in the encoding UTF-8. In a spreadsheet, save it as "CSV UTF-8"');
}

/** The file's own words, short enough for a message. */
export const quoted = (text: string): string => `"${text.length > 40 ? `${text.slice(0, 40).toWellFormed()}…` : text}"`;
