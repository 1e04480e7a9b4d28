// Builds dist/ with esbuild. With --release, it starts from nothing and adds dist/browser.
//
//   dist/src, dist/examples   for Node: each file without its types, and each large part as one module
//   dist/modules              for bundlers: src file by file, so that they can leave most of it out
//   dist/viewer               the viewer's page
//   dist/browser              for pages that have no bundler
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { build } from 'esbuild';
import { bundleBrowser, bundleViewer } from './build-bundles.js';
import { joinParts, partOf } from './build-parts.js';

const release = process.argv.includes('--release');
if (release) rmSync('dist', { recursive: true, force: true });

const parts = await Promise.all([buildPackage(), bundleViewer(), release ? bundleBrowser() : []]);
for (const { path, text } of parts.flat()) write(path, text);

async function buildPackage() {
  const modules = await stripTypes();
  const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
  const entries = Object.values(exports).flatMap(
    ({ node }) => node?.replace(/.*dist\/(.*)js/, '$1ts') ?? [],
  );
  const inFolder = (folder, test) =>
    modules
      .filter(({ source }) => test(source))
      .map(({ source, text }) => ({ path: join(folder, source.replace(/\.ts$/, '.js')), text }));
  return [
    ...(await joinParts(modules, entries)),
    ...inFolder('dist', (source) => !partOf(source)),
    ...inFolder('dist/modules', (source) => source.startsWith('src/')),
  ];
}

/** Each source file's path, its code without types, the files that it imports, and its exports. */
async function stripTypes() {
  const entryPoints = ['src', 'examples']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'))
    .filter((file) => !file.startsWith(join('src', 'live', 'viewer')));
  const { outputFiles, metafile } = await build({
    entryPoints,
    outbase: '.',
    outdir: 'dist',
    format: 'esm',
    target: 'es2022',
    metafile: true,
    write: false,
  });
  const texts = new Map(outputFiles.map(({ path, text }) => [path, text]));
  return Object.entries(metafile.outputs).map(([output, { entryPoint, imports, exports }]) => ({
    source: entryPoint,
    text: texts.get(resolve(output)),
    imports: imports.map(({ path }) => posix.join(entryPoint, '..', path).replace(/\.js$/, '.ts')),
    exports,
  }));
}

/** Replacing only what changed, in one step, is safe for a program that is running from dist/. */
function write(path, text) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}
