import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fail } from '../../base/errors.js';
import { importFile, loadModel, SCRIPT } from '../../node/load-model.js';
import type { ModelWithView } from '../hub/options.js';
import type { View } from '../view/view.js';

/** The addresses of a model's file, and of its view if that is not the one beside it. */
export interface ModelFiles {
  readonly model: string;
  readonly view?: string;
}

/** Where the view may be, whether or not it is there. */
export const viewCandidates = ({ model, view }: ModelFiles): URL[] =>
  (view ? [view] : [model.replace(SCRIPT, '.view$&'), model.replace(/\/model(\.\w+)$/, '/view$1')])
    .filter((href) => view ?? href !== model)
    .map((href) => new URL(href));

export const viewFileOf = (files: ModelFiles): URL | undefined =>
  viewCandidates(files).find((url) => existsSync(url));

/** A path as its user would type it. */
export function shortPath(path: string): string {
  const short = relative('.', path);
  return short.startsWith('..') ? path : short;
}

export async function loadModelWithView(files: ModelFiles): Promise<ModelWithView> {
  const model = await loadModel(shortPath(fileURLToPath(files.model)));
  const url = viewFileOf(files);
  if (!url) return { model };
  const { default: view } = (await importFile(url)) as { default?: Partial<View> };
  if (typeof view?.model !== 'string')
    fail(
      `${shortPath(fileURLToPath(url))} does not export a view. End it with: export default view(model, {…})`,
    );
  return { model, view: view as View };
}
