import type { RequestListener } from 'node:http';
import { notFound, unavailable, type Host } from '@tiffin/kit';
import express, { type Router } from 'express';
import { crossOrigin } from './cross-origin.ts';
import type { Directory } from './directory.ts';
import { docsPages } from './docs-pages.ts';
import { forward } from './forward.ts';

const PAGE_POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

/** The public address. Only paths that a service lists under /api pass, so /internal and /metrics never do. */
export function publicApp(
  directory: Directory,
  urls: ReadonlyMap<string, readonly URL[]>,
  ownPages: Router,
  { env, local }: Pick<Host, 'env' | 'local'>,
): RequestListener {
  const pages = express().disable('x-powered-by');
  pages.use((_, response, next) => {
    response.setHeader('content-security-policy', PAGE_POLICY);
    // Noted on arrival, since the path's owner may be heard from before the request is answered.
    response.locals.unheard = directory.unheard[0];
    next();
  });
  pages.get('/healthz', (_, response) => void response.json({ status: 'ok' }));
  pages.use(docsPages(directory));
  pages.use(ownPages);
  pages.use((request, response) => {
    const unheard = request.path.startsWith('/api/') && (response.locals.unheard as string | undefined);
    (unheard ? unavailable(`The ${unheard} service`) : notFound(`${request.method} at this path`)).send(response);
  });

  const allowOrigin = crossOrigin({ env });
  const turns = new Map<string, number>();
  return (request, response) => {
    response.setHeader('x-content-type-options', 'nosniff');
    if (allowOrigin(request, response) === 'answered') return;
    const owner = directory.ownerOf(request.method ?? '', request.url?.split('?', 1)[0] ?? '');
    if (!owner) return void pages(request, response);
    const inProcess = local?.get(owner);
    if (inProcess) return inProcess(request, response);
    const replicas = urls.get(owner) ?? [];
    const first = (turns.get(owner) ?? 0) % replicas.length;
    turns.set(owner, first + 1);
    forward(owner, [...replicas.slice(first), ...replicas.slice(0, first)], request, response);
  };
}
