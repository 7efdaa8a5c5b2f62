export { findHeadings, plainHeading, type Headings } from './headings.ts';
export { rowsOf, type SheetRow } from './rows.ts';
export { UnreadableFile, quoted, textOf } from './text.ts';
