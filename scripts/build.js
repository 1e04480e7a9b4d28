// Builds dist/ with esbuild. Each source file loses its types and stays a module of its own, so that
// a user's bundler leaves out those that a program does not reach. With --release, it starts from
// nothing, and adds the build for pages that have no bundler.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { bundleBrowser, bundleViewer } from './build-bundles.js';

const release = process.argv.includes('--release');
if (release) rmSync('dist', { recursive: true, force: true });

const parts = await Promise.all([stripTypes(), bundleViewer(), release ? bundleBrowser() : []]);
for (const { path, text } of parts.flat()) write(path, text);

async function stripTypes() {
  const entryPoints = ['src', 'examples']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'))
    .filter((file) => !file.startsWith(join('src', 'live', 'viewer')));
  const { outputFiles } = await build({
    entryPoints,
    outbase: '.',
    outdir: 'dist',
    format: 'esm',
    target: 'es2022',
    write: false,
  });
  return outputFiles;
}

/** Replacing only what changed, in one step, is safe for a program that is running from dist/. */
function write(path, text) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}
