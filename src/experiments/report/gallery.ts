import type { Markup } from './markup.js';

/** A file's name in the study's folder, and its contents. */
export type ReportFile = [name: string, contents: Iterable<string | Uint8Array>];

/** A report's plots, each of which is also a file. */
export class Gallery {
  readonly files: ReportFile[] = [];
  readonly #taken = new Set<string>();

  add(metric: string, parameter: string, picture: Markup): Markup {
    this.files.push([`plots/${plotName(metric, parameter, this.#taken)}`, [picture.text]]);
    return picture;
  }
}

/** Matches every name that `plotName` gives. */
export const PLOT_NAME = /-by-.*\.svg$/;
/** For each of a name's two halves. A file system allows 255 in all. */
const MAX_BYTES = 100;

/** A file name that any system allows, and that is not `taken`, even where case is ignored. */
function plotName(metric: string, parameter: string, taken: Set<string>): string {
  const stem = `${fileSafe(metric)}-by-${fileSafe(parameter)}`;
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? `${stem}.svg` : `${stem}-${copy}.svg`;
    const key = name.normalize().toLowerCase();
    if (taken.has(key)) continue;
    taken.add(key);
    return name;
  }
}

function fileSafe(name: string): string {
  const escaped = name
    .replace(/[*\p{Cs}]/gu, '_')
    .replace(/[^\p{L}\p{M}\p{N}]/gu, encodeURIComponent);
  return escaped.slice(0, new TextEncoder().encodeInto(escaped, new Uint8Array(MAX_BYTES)).read);
}
