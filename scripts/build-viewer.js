// Bundles the viewer's page into dist/viewer, unless that is newer than all that it is made from.
import { build } from 'esbuild';
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const LICENCES = 'dist/viewer/LICENSES.txt';
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = ['src/viewer', 'src/live', 'src/world'].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`),
);

if ([...sources, 'package-lock.json'].some((path) => modified(path) >= modified(LICENCES)))
  await bundle().catch((error) => console.warn(`The viewer was not built. ${error.message}`));

async function bundle() {
  const { outputFiles, metafile } = await build({
    entryPoints: {
      viewer: 'src/viewer/main.ts',
      index: 'src/viewer/index.html',
      icon: 'src/viewer/icon.svg',
    },
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/viewer',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const licences = [...new Set(packages)].map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.replace('node_modules/', '')}\n\n${readFileSync(`${folder}/${file}`)}`;
  });
  for (const { path, contents } of [
    ...outputFiles,
    { path: LICENCES, contents: licences.join('\n\n') },
  ]) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
}
