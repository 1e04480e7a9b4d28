// What a page downloads: small programs in Pincer and in Yuka, under two bundlers, and a whole game.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { bundleBrowser } from '../../scripts/build-bundles.js';
import { table } from '../harness.js';
import { buildGame } from '../viewer/browser.js';
import { BUNDLERS, gzippedKilobytes, minifiedKilobytes } from '../weight/bundlers.js';

const folder = fileURLToPath(new URL('../weight/programs/', import.meta.url));

const rows = [];
for (const file of readdirSync(folder))
  for (const [bundler, bundle] of Object.entries(BUNDLERS)) {
    const { code } = await bundle(folder + file);
    const prints = execFileSync(process.execPath, ['--input-type=module'], { input: code });
    rows.push({ program: file, bundler, ...weigh(code), prints: String(prints).trim() });
  }
table('Each program, bundled', rows);

/** The first that fits a file is its part. */
const PARTS = {
  RxJS: /rxjs|tslib/,
  immer: /immer/,
  'other packages': /node_modules/,
  'fields, storage and snapshots': /src\/world\/(storage|snapshot)\//,
  'queries and their indexes': /src\/world\/(query|space)\//,
  "live agents and the world's verbs": /src\/world\//,
  "RxJS's own operators in a chain, and their clock":
    /chain\/(.*subscri|taps|written|ownership|clock|timers|rethrows)/,
  'share and ask': /\/(share|channel|outbox|barrier|ask|questions)\.js/,
  'chains, stages, the run and its host': /src\/streams\//,
  'plain data, errors, arithmetic and random numbers': /./,
};
const { code, inputs } = await BUNDLERS.esbuild(`${folder}pincer-least.js`);
const bytes = Object.fromEntries(Object.keys(PARTS).map((part) => [part, 0]));
for (const [file, { bytesInOutput }] of Object.entries(inputs))
  bytes[Object.keys(PARTS).find((part) => PARTS[part].test(file))] += bytesInOutput;
table(
  'Where the bytes of pincer-least.js are, under esbuild',
  Object.entries(bytes).map(([part, size]) => ({
    part,
    'minified kB': size / 1000,
    '% of all': (0.1 * size) / minifiedKilobytes(code),
  })),
);

const built = new Map((await bundleBrowser()).map(({ path, text }) => [path, text]));
const files = [...fetched(pathToFileURL('dist/browser/pincer.js')).values()];
const total = (size) => files.reduce((sum, code) => sum + size(code), 0);
table('What an import map fetches for pincer', [
  {
    files: files.length,
    'minified kB': total(minifiedKilobytes),
    'gzipped kB': total(gzippedKilobytes),
  },
]);

table(
  'The three.js game, built by Vite',
  Object.entries(await buildGame())
    .filter(([name]) => name.endsWith('.js'))
    .map(([name, code]) => ({
      part: name.includes('three') ? 'three.js' : 'the game, Pincer, RxJS and immer',
      ...weigh(code),
    })),
);

/** The files that a page fetches for one of the browser build's, by their addresses. */
function fetched(url, found = new Map()) {
  if (found.has(url.href)) return found;
  const code = built.get(fileURLToPath(url));
  found.set(url.href, code);
  for (const [, path] of code.matchAll(/(?:from|import)"(\.[^"]+)"/g))
    fetched(new URL(path, url), found);
  return found;
}

function weigh(code) {
  return { 'minified kB': minifiedKilobytes(code), 'gzipped kB': gzippedKilobytes(code) };
}
