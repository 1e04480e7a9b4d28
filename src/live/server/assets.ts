import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The built package. */
export const DIST = join(createRequire(import.meta.url).resolve('pincer/package.json'), '../dist');
export const PAGE_FOLDER = join(DIST, 'viewer');

/** The only files that are served. A request's path picks one of them, and never names a file. */
export const ASSETS = new Map([
  ['/', ['index.html', 'text/html']],
  ['/viewer.js', ['viewer.js', 'text/javascript']],
  ['/viewer.css', ['viewer.css', 'text/css']],
  ['/icon.svg', ['icon.svg', 'image/svg+xml']],
]);
