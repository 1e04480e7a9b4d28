// Strips the types from each source file into dist/, and bundles the viewer's page.
import { build } from 'esbuild';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

const sources = ['src', 'examples']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'));

const { outputFiles } = await build({
  entryPoints: sources,
  outbase: '.',
  outdir: 'dist',
  format: 'esm',
  target: 'es2022',
  write: false,
});

// Replacing only what changed, in one step, is safe for a program that is running from dist/.
for (const { path, contents } of outputFiles) {
  if (existsSync(path) && readFileSync(path).equals(contents)) continue;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents, {
    mode: path.endsWith('main.js') ? 0o755 : 0o644,
  });
  renameSync(`${path}.${process.pid}`, path);
}

if (existsSync('scripts/build-viewer.js')) await import('./build-viewer.js');
