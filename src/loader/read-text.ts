import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fail } from '../world/errors.js';

export interface ReadOptions {
  /** The size past which a file is refused unread. The default is 256 MB. */
  maxBytes?: number;
}

/**
 * The text of a user's file: UTF-8, or UTF-16 if a byte order mark says so, as Windows saves
 * "Unicode". The mark is dropped, and line ends are kept.
 */
export function readText(path: string, { maxBytes = 256e6 }: ReadOptions = {}): string {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) fail(`There is no file ${resolve(path)}. Check its name and folder.`);
  if (found.isDirectory()) fail(`${path} is a folder. Name a file in it.`);
  if (found.size > maxBytes)
    fail(
      `${path} holds ${megabytes(found.size)}, and the limit is ${megabytes(maxBytes)}. ` +
        'Check that it is the right file, or split it.',
    );
  const bytes = readFileSync(path);
  const text = new TextDecoder(MARKS[bytes.toString('hex', 0, 2)] ?? 'utf-8').decode(bytes);
  if (text.includes('\0')) fail(`${path} is not a text file. Save it as plain text, in UTF-8.`);
  return text;
}

const MARKS: Partial<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

const megabytes = (bytes: number): string => `${+(bytes / 1e6).toPrecision(3)} MB`;
