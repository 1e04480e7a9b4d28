import type { Chart } from './charts.js';

/** Matches every name that `plotName` gives. */
export const PLOT_NAME = /-by-.*\.svg$/;
/** For each of a name's two halves. A file system allows 255 in all. */
const MAX_BYTES = 100;

/** A file name that any system allows, and that is not `taken`, even where case is ignored. */
export function plotName(
  { metric, parameter }: Pick<Chart, 'metric' | 'parameter'>,
  taken: Set<string>,
): string {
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
