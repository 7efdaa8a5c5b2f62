import type { IncomingMessage, ServerResponse } from 'node:http';
import { Problem, setting } from '@tiffin/kit';
import { z } from 'zod';

/** Callers sign in with a header and never a cookie, so credentials are not allowed. */
const PREFLIGHT_HEADERS = {
  'access-control-allow-methods': 'GET, HEAD, POST, PUT, PATCH, DELETE',
  'access-control-allow-headers':
    'Authorization, Content-Type, Idempotency-Key, If-Match, If-None-Match, Last-Event-ID, X-Correlation-Id, Traceparent',
  'access-control-max-age': '7200',
};
const EXPOSED_HEADERS = 'ETag, Location, Retry-After, X-Correlation-Id';

function isOrigin(text: string): boolean {
  const url = URL.parse(text);
  return /^https?:$/.test(url?.protocol ?? '') && url?.href === `${url?.origin}/` && !text.includes('*');
}

const originList = z
  .string()
  .prefault('')
  .transform((text) => text.split(',').flatMap((origin) => origin.trim() || []))
  .refine(
    (origins) => origins.every(isOrigin),
    'expected origins such as https://shop.example.com, with commas between them, and no path or *',
  );

/** Lets pages of the listed origins call the API. It answers a preflight itself, and adds its headers to any other answer. */
export const crossOrigin = setting(
  {
    /**
     * @setting [none] Other sites whose pages may call `/api`, with no path or `*`:
     * `https://shop.example.com,http://localhost:5173`.
     */
    TIFFIN_CORS_ORIGINS: originList,
  },
  (values) => {
    const allowed = new Set(values.TIFFIN_CORS_ORIGINS.map((origin) => new URL(origin).origin));
    return ({ method, url, headers }: IncomingMessage, response: ServerResponse): 'answered' | undefined => {
      if (!url?.startsWith('/api/')) return undefined;
      if (allowed.size > 0) response.setHeader('vary', 'Origin');
      const { origin = '' } = headers;
      if (allowed.has(origin)) {
        response.setHeader('access-control-allow-origin', origin);
        response.setHeader('access-control-expose-headers', EXPOSED_HEADERS);
      }
      if (method !== 'OPTIONS' || !headers['access-control-request-method']) return undefined;
      if (allowed.has(origin)) response.writeHead(204, PREFLIGHT_HEADERS).end();
      else new Problem(403, 'origin_not_allowed', 'This origin is not listed in TIFFIN_CORS_ORIGINS.').send(response);
      return 'answered';
    };
  },
);
