import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fail } from '../../base/errors.js';
import { declaredFiles } from '../../data/file.js';
import { codeOf } from '../../node/code-digest.js';
import { writeAtomically } from '../../node/files.js';
import {
  MODELS_FOLDER,
  ONLY_MODEL,
  previewPath,
  SITE_META,
  type ExportedSite,
} from '../thread/exported-site.js';
import { PAGE_FOLDER } from '../server/assets.js';
import { loadModelWithView, viewFileOf, type ModelFiles } from '../server/model-files.js';
import type { Launch } from '../thread/messages.js';
import { previewOf } from '../thread/preview.js';
import { hubOf } from '../thread/run-thread.js';
import { bundleModels } from './bundle.js';
import { layOutData } from './data-layout.js';

/** One model with its first run, or a gallery of several by name. */
export type Exported =
  { files: ModelFiles; launch: Launch } | { gallery: Readonly<Record<string, ModelFiles>> };

type Files = Map<string, string | Uint8Array>;

/** What the page says until its script runs, which a browser refuses for a page on a disk. */
const FALLBACK =
  '<p>This page must come from a web server. On your own machine, run ' +
  '<code>python3 -m http.server</code> in its folder, and open the address that it prints.</p>';

/** Writes the viewer and its models as a static site. It returns the number of bytes. */
export async function exportSite(
  what: Exported,
  folder: string,
  overwrite = false,
): Promise<number> {
  checkFolder(folder, overwrite);
  const files = await filesOf(what);
  // An earlier export's data must not stay on show.
  rmSync(join(folder, MODELS_FOLDER), { recursive: true, force: true });
  let total = 0;
  for (const [path, contents] of files) {
    const bytes = typeof contents === 'string' ? Buffer.from(contents) : contents;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeAtomically(join(folder, path), bytes);
    total += bytes.length;
  }
  return total;
}

async function filesOf(what: Exported): Promise<Files> {
  const isGallery = 'gallery' in what;
  const models = isGallery ? what.gallery : { [ONLY_MODEL]: what.files };
  const site: ExportedSite = isGallery
    ? { models: Object.keys(models), launch: {} }
    : { models: [], launch: { ...what.launch, savedAs: undefined } };
  if (site.launch.replay && 'snapshot' in site.launch.replay)
    fail('A site cannot hold a checkpoint. Export its seed and parameters, or a saved game.');

  const files: Files = new Map(
    readdirSync(PAGE_FOLDER).map((name) => [name, readFileSync(join(PAGE_FOLDER, name))]),
  );
  files.set('index.html', pageOf(site));
  const sources: string[] = [];
  for (const [name, each] of Object.entries(models)) {
    // Loading a model declares its data files, and setting it up finds a bad parameter now.
    const loaded = await loadModelWithView(each);
    if (isGallery) files.set(previewPath(name), previewOf(loaded));
    else hubOf(loaded, what.launch).close();
    for (const url of [new URL(each.model), viewFileOf(each)])
      if (url) sources.push(fileURLToPath(url), ...Object.keys((await codeOf(url)).files));
  }
  const layout = layOutData(sources, declaredFiles);
  for (const [path, contents] of [...(await bundleModels(models, layout)), ...layout.copies])
    files.set(`${MODELS_FOLDER}/${path}`, contents);
  return files;
}

/** The served page, with what a server would tell it, and the policy that a server would send. */
function pageOf(site: ExportedSite): string {
  const content = encodeURIComponent(JSON.stringify(site));
  const head =
    `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; base-uri 'none'" />\n` +
    `    <meta name="${SITE_META}" content="${content}" />\n    `;
  return readFileSync(join(PAGE_FOLDER, 'index.html'), 'utf8')
    .replace('<title>', () => `${head}<title>`)
    .replace('<body>', `<body>${FALLBACK}`);
}

/** Only the files of an earlier export are replaced without being asked for. */
function checkFolder(folder: string, overwrite: boolean): void {
  const found = statSync(folder, { throwIfNoEntry: false });
  if (!found) return;
  if (!found.isDirectory()) fail(`${folder} is a file. Name a folder for the site.`);
  const page = join(folder, 'index.html');
  if (overwrite || (existsSync(page) && readFileSync(page, 'utf8').includes(`"${SITE_META}"`)))
    return;
  const taken = [...readdirSync(PAGE_FOLDER), MODELS_FOLDER].find((name) =>
    existsSync(join(folder, name)),
  );
  if (taken)
    fail(
      `${join(folder, taken)} exists already, and is not from an export. ` +
        'Choose another folder, or ask to overwrite it (--overwrite).',
    );
}
