/** An ID as a part of a page's path. The router decodes a path once, so a percent sign is escaped twice. */
export const segmentOf = (id: string): string => encodeURIComponent(id).replaceAll('%25', '%2525');

/** The router has decoded all but the characters that have a meaning in an address. */
export const idIn = (segment: string): string => segment.replace(/%[2-4][\dA-F]/gi, decodeURIComponent);
