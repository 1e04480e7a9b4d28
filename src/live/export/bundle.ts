/** Bundles models for a browser's worker. */
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Metafile, type Plugin } from 'esbuild';
import { fail } from '../../base/errors.js';
import { readText } from '../../node/read-text.js';
import { ENDINGS, resolveImport, SHARED } from '../../node/resolve-import.js';
import { DIST } from '../server/assets.js';
import { viewFileOf, type ModelFiles } from '../server/model-files.js';
import { buildFailureOf, formatFailure } from '../server/source-place.js';
import type { DataLayout } from './data-layout.js';

type Models = Readonly<Record<string, ModelFiles>>;

const ENTRY = 'pincer-entry';
/** Pincer file by file, of which a bundle can leave out more than of the joined engine that Node gets. */
const OWN_CODE = join(DIST, 'modules', 'src');

/** By file name: `NAME.js` for each model, the code that they share, and `LICENSES.txt`. */
export async function bundleModels(
  models: Models,
  { fetched, pathOf }: DataLayout,
): Promise<Map<string, string | Uint8Array>> {
  const { outputFiles, metafile } = await build({
    entryPoints: Object.keys(models).map((name) => ({ in: `${ENTRY}:${name}`, out: name })),
    absWorkingDir: process.cwd(),
    outdir: ENTRY,
    bundle: true,
    splitting: true,
    format: 'esm',
    charset: 'utf8',
    target: 'es2022',
    // Names stay, since the page shows those of operators and tests.
    minifyWhitespace: true,
    resolveExtensions: ENDINGS,
    banner: { js: Object.keys(fetched).length > 0 ? fetchingCopies(fetched) : '' },
    plugins: [entries(models), asLoaded(pathOf)],
    metafile: true,
    write: false,
    logLevel: 'silent',
  }).catch((error: unknown) => {
    const failure = buildFailureOf(error);
    throw failure ? fail(formatFailure(failure)) : error;
  });
  return new Map<string, string | Uint8Array>([
    ...outputFiles.map(({ path, text }) => [basename(path), withoutPaths(text, metafile)] as const),
    ['LICENSES.txt', licencesOf(metafile)],
  ]);
}

/** esbuild labels some modules with their paths, whose folders can tell of the author. */
const withoutPaths = (code: string, { inputs }: Metafile): string =>
  code.replace(/(?<=\(\{(?:async ?)?)"(?:[^"\\]|\\.)*"(?=\()/g, (label) => {
    return label.slice(1, -1) in inputs ? '"module"' : label;
  });

/** Code that has a bundle fetch the site's copies, in place of the files that they were made from. */
const fetchingCopies = (fetched: DataLayout['fetched']): string =>
  `const fetch=(address,options)=>{const copy=${JSON.stringify(fetched)}[address];` +
  'return globalThis.fetch(copy?new URL(copy,import.meta.url):address,options)};';

/** The module that each worker starts from. */
const entries = (models: Models): Plugin => ({
  name: ENTRY,
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^${ENTRY}:`) }, ({ path }) => ({
      path: path.slice(ENTRY.length + 1),
      namespace: ENTRY,
    }));
    bundler.onLoad({ filter: /./, namespace: ENTRY }, ({ path: name }) => {
      const view = viewFileOf(models[name]);
      const quoted = (url: string | URL): string => JSON.stringify(fileURLToPath(url));
      const contents = `
        import { runThread } from './live/thread/run-thread.js';
        import model from ${quoted(models[name].model)};
        ${view ? `import view from ${quoted(view)}` : 'let view'};
        runThread(globalThis, () => ({ model, view }));`;
      return { contents, resolveDir: OWN_CODE };
    });
  },
});

/** Finds and reads code as the loader does, and has `import.meta.url` point among the data's copies. */
const asLoaded = (pathOf: DataLayout['pathOf']): Plugin => ({
  name: 'as-loaded',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, importer, kind, resolveDir }) => {
      if (/^pincer(\/|$)/.test(path))
        return {
          path: fileURLToPath(import.meta.resolve(path)).replace(join(DIST, 'src'), OWN_CODE),
        };
      if (SHARED.test(path))
        return resolveDir === DIST ? undefined : bundler.resolve(path, { kind, resolveDir: DIST });
      const isUsers = !importer.includes('node_modules');
      const file = isUsers && resolveImport(path, importer);
      if (file) return { path: realpathSync(file) };
      return isUsers && isBuiltin(path) ? { errors: [{ text: needsNode(path) }] } : undefined;
    });
    bundler.onLoad({ filter: /\.m?[jt]sx?$/, namespace: 'file' }, ({ path }) => {
      if (path.startsWith(OWN_CODE)) return undefined;
      const source = readText(path).replace(/^#!.*/, '');
      // The new name is as long as the old, and is declared on the first line, so errors keep their places.
      const renamed = source.replaceAll('import.meta.url', 'import_meta_url');
      const copy = JSON.stringify(pathOf(path).split('/').map(encodeURIComponent).join('/'));
      const declaration = `const import_meta_url = new URL(${copy}, import.meta.url).href;`;
      return { contents: renamed === source ? source : declaration + renamed, loader: 'default' };
    });
  },
});

const needsNode = (module: string): string =>
  `"${module}" is part of Node, and an exported model runs in a browser. ` +
  "To read a file, use dataFile() from 'pincer/data'. Move any other use to a file that the model does not import.";

/** The licence of Pincer, and of each package that went into the bundles. */
function licencesOf({ inputs }: Metafile): string {
  const packages = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const folders = new Set([join(DIST, '..'), ...packages].map((folder) => realpathSync(folder)));
  const texts = [...folders].map((folder) => {
    const manifest = readFileSync(join(folder, 'package.json'), 'utf8');
    const { name, license = '' } = JSON.parse(manifest) as { name: string; license?: string };
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name}\n\n${file ? readFileSync(join(folder, file), 'utf8') : license}`;
  });
  return texts.join('\n\n');
}
