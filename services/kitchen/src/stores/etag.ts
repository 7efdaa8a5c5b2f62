import { hash } from 'node:crypto';
import { Problem, compiled } from '@tiffin/kit';
import type { Request, Response } from 'express';
import type { z } from 'zod';

interface Versioned {
  readonly version: number;
}

/** The tag covers the content too, since a restored database uses its version numbers again. */
const tagOf = (view: z.ZodType, stored: Versioned): string =>
  `"${hash('sha256', JSON.stringify([stored.version, compiled(view).parse(stored)]), 'base64url').slice(0, 22)}"`;

export function withETag<Stored extends Versioned>(response: Response, view: z.ZodType, stored: Stored): Stored {
  response.setHeader('etag', tagOf(view, stored));
  return stored;
}

/** Refuses a write that was made from an older version. Hold the store's key. */
export async function requireMatch(
  request: Request,
  view: z.ZodType,
  read: () => Promise<Versioned | undefined>,
): Promise<void> {
  // A proxy that compresses an answer marks its tag as weak. It still names one version.
  const wanted = request
    .get('if-match')
    ?.split(',')
    .map((tag) => tag.trim().replace(/^W\//, ''));
  if (!wanted) return;
  const stored = await read();
  if (stored && (wanted.includes('*') || wanted.includes(tagOf(view, stored)))) return;
  throw new Problem(412, 'precondition_failed', 'This has changed since it was read. Read it again for its ETag.');
}
