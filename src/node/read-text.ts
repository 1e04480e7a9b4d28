import { closeSync, openSync, readFileSync, readSync, statSync, type Stats } from 'node:fs';
import { resolve } from 'node:path';
import { fail } from '../base/errors.js';
import { decodeText, MAX_FILE, megabytes } from '../base/text.js';

/** The text of a user's file, with its line ends kept. A file past `maxBytes` is refused. */
export function readText(path: string, { maxBytes = MAX_FILE } = {}): string {
  const found = checkFile(path);
  const refuse = (size: string): never =>
    fail(
      `${path} holds ${size}, and the limit is ${megabytes(maxBytes)}. ` +
        'Check that it is the right file, or split it.',
    );
  if (found.size > maxBytes) refuse(megabytes(found.size));
  const bytes = found.isFile() ? readFileSync(path) : readStart(path, maxBytes + 1);
  if (bytes.length > maxBytes) refuse('too much');
  return decodeText(bytes, path);
}

/** Throws unless there is a file, or a pipe, at `path`. */
export function checkFile(path: string): Stats {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) fail(`There is no file ${resolve(path)}. Check its name and folder.`);
  return found.isDirectory() ? fail(`${path} is a folder. Name a file in it.`) : found;
}

/** The first `size` bytes of a file or pipe, or all of a shorter one. */
export function readStart(path: string, size: number): Buffer {
  const [bytes, descriptor] = [Buffer.allocUnsafe(size), openSync(path, 'r')];
  try {
    let filled = 0;
    for (let more = 1; more > 0 && filled < size; filled += more)
      more = readSync(descriptor, bytes.subarray(filled));
    return bytes.subarray(0, filled);
  } finally {
    closeSync(descriptor);
  }
}
