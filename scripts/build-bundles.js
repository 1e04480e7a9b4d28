// The two parts of dist/ that a browser loads as they are. Each is a list of files, as { path, text }.
import { readdirSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';

/** The entries that need no Node, besides `pincer` itself. */
const BROWSER_ENTRIES = [
  'operators',
  'steering',
  'interactions',
  'rules',
  'dynamical',
  'equations',
  'strategy',
  'data',
  'testing',
  'live',
  'environment',
];

/** The viewer's page. */
export const bundleViewer = () =>
  bundle('dist/viewer', {
    entryPoints: {
      viewer: 'src/live/viewer/main.ts',
      index: 'src/live/viewer/index.html',
      icon: 'src/live/viewer/icon.svg',
    },
    loader: { '.html': 'copy', '.svg': 'copy' },
  });

/**
 * A file for each entry and one for RxJS, for an import map. What several of them use is in
 * `shared/`, so a page has one engine and one copy of RxJS.
 */
export async function bundleBrowser() {
  const files = await bundle('dist/browser', {
    entryPoints: {
      pincer: 'pincer',
      rxjs: 'rxjs',
      ...Object.fromEntries(BROWSER_ENTRIES.map((name) => [name, `pincer/${name}`])),
    },
    splitting: true,
    chunkNames: 'shared/[hash]',
    // RxJS's build with real classes is smaller than its default one.
    conditions: ['es2015', 'module'],
  });
  return [...files, { path: 'dist/browser/LICENSE.txt', text: readFileSync('LICENSE', 'utf8') }];
}

/** Minified files in `outdir`, and the licences of the packages that are in them. */
async function bundle(outdir, options) {
  const { outputFiles, metafile } = await build({
    ...options,
    outdir,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
    write: false,
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const text = [...new Set(packages)].map(licenceOf).join('\n\n');
  return [...outputFiles, { path: `${outdir}/LICENSES.txt`, text }];
}

/** A package's name and its licence. One that has no file for that has it in its manifest. */
function licenceOf(folder) {
  const read = (file) => readFileSync(`${folder}/${file}`, 'utf8');
  const { name, license } = JSON.parse(read('package.json'));
  const notices = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [name, ...(notices.length > 0 ? notices.map(read) : [license])].join('\n\n');
}
