/** The names of a recording's files: NAME.EXTENSION for its first table, and NAME.TABLE.EXTENSION for the others. */
import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';

/** The columns that each table has after `tick`. */
const COLUMNS: Record<string, string[]> = {
  agents: ['kind', 'agent'],
  links: ['links', 'from', 'to'],
  events: ['time', 'type', 'data'],
};
const TABLE = /^(agents|links|events)(?:\.(.+))?$/;
const PROVENANCE = /\{"version":\d+,"pincer":.*?"start":\d+\}/;
const END_BYTES = 1 << 16;

/** The file for another `table` of the recording whose first file is `file`. */
export function tableFileOf(file: string, table: string): string {
  const extension = extname(file);
  return `${file.slice(0, -extension.length)}.${encodeURIComponent(table)}${extension}`;
}

/** Where a format with no room for it keeps a recording's provenance. */
export const metaFileOf = (file: string): string => `${file}.meta.json`;

/**
 * The other files of the recording that `file` holds now. A name alone proves nothing, since it may be
 * that of a user's copy or of a recording of its own, so each must hold the table that it names.
 */
export function tableFilesOnDisk(file: string, needsMetaFile: boolean): string[] {
  if (!existsSync(needsMetaFile ? metaFileOf(file) : file)) return [];
  const about = needsMetaFile ? '' : PROVENANCE.exec(endsOf(file))?.[0];
  if (about === undefined) return [];
  const extension = extname(file);
  const stem = `${basename(file, extension)}.`;
  return readdirSync(dirname(file), { withFileTypes: true }).flatMap((entry) => {
    const { name } = entry;
    const named = entry.isFile() && name.startsWith(stem) && name.endsWith(extension);
    const [, table, group] =
      (named && TABLE.exec(name.slice(stem.length, -extension.length))) || [];
    const path = join(dirname(file), name);
    if (!table || existsSync(metaFileOf(path))) return [];
    const text = endsOf(path);
    const whole = [about, 'tick', ...COLUMNS[table]].every((word) => text.includes(word));
    // JSON Lines with no rows has no header either.
    return text === '' || (whole && (!group || encodeURIComponent(text).includes(group)))
      ? [path]
      : [];
  });
}

/** A file's first and last bytes, which hold its header or its footer. */
function endsOf(path: string): string {
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const bytes = Buffer.alloc(Math.min(size, END_BYTES));
    return [0, size - bytes.length]
      .map((start) => (readSync(descriptor, bytes, 0, bytes.length, start), bytes.toString()))
      .join('');
  } finally {
    closeSync(descriptor);
  }
}
