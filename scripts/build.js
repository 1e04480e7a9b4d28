// Builds dist/. Each source file loses its types, and the engine's are joined in one module, where
// V8 can treat what they share as constants. With --clean, it starts from nothing.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, posix, sep } from 'node:path';
import { build } from 'esbuild';
import { rolldown } from 'rolldown';
import { bundleViewer } from './build-viewer.js';

const ENGINE = /^src\/(base|world|streams)\//;
/** It is a module of its own, so that a bundler can leave it and its libraries out of a program that has none. */
const TERRAIN = /^src\/world\/(terrain\/|index\.js)/;

if (process.argv.includes('--clean')) rmSync('dist', { recursive: true, force: true });

const sources = ['src', 'examples']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter(
    (file) =>
      file.endsWith('.ts') &&
      !file.endsWith('.d.ts') &&
      !file.startsWith(join('src', 'live', 'viewer')),
  );
const { outputFiles } = await build({
  entryPoints: sources,
  outbase: '.',
  outdir: '.',
  format: 'esm',
  target: 'es2022',
  write: false,
  allowOverwrite: true,
});
const modules = new Map(
  outputFiles.map(({ path, text }) => [
    path.slice(process.cwd().length + 1).replaceAll(sep, '/'),
    text,
  ]),
);

const outer = [...modules].filter(([path]) => !ENGINE.test(path));
for (const [path, text] of [...(await joinEngine()), ...outer, ...(await bundleViewer())])
  write(join('dist', path), text);

/** The engine as one module, and a stub that re-exports from it for each file that others import. */
async function joinEngine() {
  const target = (specifier, importer) => posix.join(posix.dirname(importer), specifier);
  const imported = outer.flatMap(([path, text]) =>
    [...text.matchAll(/from "(\.[^"]+)"/g)].map(([, specifier]) => target(specifier, path)),
  );
  const stubs = new Set(imported.filter((path) => ENGINE.test(path)));
  const bundle = await rolldown({
    input: Object.fromEntries([...stubs].map((path) => [path.replace(/\.js$/, ''), path])),
    preserveEntrySignatures: 'strict',
    plugins: [
      {
        name: 'stripped',
        resolveId: (id, importer) =>
          !importer ? id : id.startsWith('.') ? target(id, importer) : false,
        load: (id) => modules.get(id),
      },
    ],
  });
  const { output } = await bundle.generate({
    chunkFileNames: 'src/[name].js',
    minifyInternalExports: false,
    codeSplitting: {
      groups: [
        { name: 'engine', test: (id) => !TERRAIN.test(id) },
        { name: 'terrain', test: TERRAIN },
      ],
    },
  });
  return output.map(({ fileName, code }) => [fileName, code]);
}

/** Replacing only what changed, in one step, is safe for a program that is running from dist/. */
function write(path, text) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}
