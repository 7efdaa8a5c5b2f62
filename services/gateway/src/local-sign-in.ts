import { hash, timingSafeEqual } from 'node:crypto';
import { Problem, setting } from '@tiffin/kit';
import type { RequestHandler } from 'express';
import { z } from 'zod';

/**
 * Trades the key in the link that `tiffin up` prints for the tokens that it made beforehand. Only `up` gives these
 * settings, and without them there is no such route.
 */
export const localSignIn = setting(
  {
    TIFFIN_LOCAL_KEY_DIGEST: z
      .string()
      .regex(/^[0-9a-f]{64}$/, 'expected a SHA-256 digest in hex')
      .optional(),
    TIFFIN_LOCAL_TOKENS: z.string().optional(),
  },
  ({ TIFFIN_LOCAL_KEY_DIGEST: digest, TIFFIN_LOCAL_TOKENS: tokens }): RequestHandler | undefined => {
    if (!digest || !tokens) return undefined;
    return (request, response) => {
      const key = request.get('authorization')?.match(/^Bearer +(\S+)$/i)?.[1] ?? '';
      if (!timingSafeEqual(hash('sha256', key, 'buffer'), Buffer.from(digest, 'hex')))
        return new Problem(401, 'invalid_key', 'Send the key of the link that tiffin up printed.').send(response);
      response.set('cache-control', 'no-store').json({ tokens: tokens.split(',') });
    };
  },
);
