import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { openApiDocument } from '@tiffin/kit';
import { Router } from 'express';
import type { Directory } from './directory.ts';

const asset = (name: string): string => fileURLToPath(new URL(`../assets/${name}`, import.meta.url));
const swagger = (name: string): string => createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`);

/** The API's description, and the page that shows it. Nothing is loaded from elsewhere. */
export function docsPages(directory: Directory): Router {
  const files = {
    '/api/docs': asset('docs.html'),
    '/api/docs/docs.js': asset('docs.js'),
    '/api/docs/swagger-ui.css': swagger('swagger-ui.css'),
    '/api/docs/swagger-ui-bundle.js': swagger('swagger-ui-bundle.js'),
  };
  const router = Router();
  // An installation may well lie under a folder whose name starts with a dot, such as npx's cache.
  for (const [path, file] of Object.entries(files))
    router.get(path, (_, response) => response.sendFile(file, { dotfiles: 'allow' }));
  return router.get('/api/openapi.json', (_, response) => {
    response.json(openApiDocument({ title: 'Tiffin', version: '1' }, directory.paths));
  });
}
