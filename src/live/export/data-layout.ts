/** Where the data files that models declared go in an exported site. */
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { DataFile } from '../../data/file.js';

export interface DataLayout {
  /** The data's bytes, by their path beside the bundled code. */
  readonly copies: ReadonlyMap<string, Uint8Array>;
  /** The path of the copy of each file that came over the network, by its address. */
  readonly fetched: Readonly<Record<string, string>>;
  /** The path that a file of code or data would have among the copies. */
  readonly pathOf: (file: string) => string;
}

/**
 * Files on the disk keep their places relative to the `sources`, so that an address that is made
 * from `import.meta.url` finds its copy. Only the folders that lead to data keep their names,
 * since the others can tell of the author.
 */
export function layOutData(
  sources: readonly string[],
  data: ReadonlyMap<string, DataFile>,
): DataLayout {
  const onDisk = [...data.keys()].filter((href) => href.startsWith('file:'));
  const dataFiles = onDisk.map((href) => fileURLToPath(href));
  const all = [...sources, ...dataFiles];
  let root = dirname(all[0]);
  while (root !== dirname(root) && !all.every((file) => isWithin(root, file))) root = dirname(root);
  const pathOf = (file: string): string => {
    const names = relative(root, file).split(sep);
    const leadsToData = (depth: number): boolean =>
      dataFiles.some((each) => isWithin(join(root, ...names.slice(0, depth + 1)), each));
    return ['data', ...names.map((name, depth) => (leadsToData(depth) ? name : '_'))].join('/');
  };

  const copies = new Map<string, Uint8Array>();
  const fetched: Record<string, string> = {};
  for (const [href, { bytes }] of data)
    if (href.startsWith('file:')) copies.set(pathOf(fileURLToPath(href)), bytes);
    else if (!href.startsWith('data:'))
      copies.set((fetched[href] = `fetched/${copies.size}`), bytes);
  return { copies, fetched, pathOf };
}

function isWithin(folder: string, file: string): boolean {
  const way = relative(folder, file);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}
