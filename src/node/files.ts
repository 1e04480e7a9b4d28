/** Writing whole files without ever leaving half of one. */
import {
  accessSync,
  closeSync,
  constants,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { threadId } from 'node:worker_threads';
import { fail, messageOf } from '../base/errors.js';

/** Replaces `file` in one step, so that a crash or a full disk leaves the old one whole. */
export function writeAtomically(
  file: string,
  contents: Uint8Array | Iterable<string | Uint8Array>,
): void {
  const temporary = temporaryFor(file);
  try {
    const descriptor = openSync(temporary, 'w');
    try {
      for (const part of contents instanceof Uint8Array ? [contents] : gathered(contents))
        writeFileSync(descriptor, part);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, file);
  } catch (error) {
    rmSync(temporary, { force: true });
    fail(`Could not write ${file} (${messageOf(error)}). What it held before is unchanged.`);
  }
}

/** Makes the folder of `file`, and throws unless the file may be written. */
export function prepare(file: string, overwrite = false): void {
  const found = statSync(file, { throwIfNoEntry: false });
  if (found && !found.isFile()) fail(`${file} is not a plain file. Choose another name.`);
  if (found && !overwrite)
    fail(`${file} exists already. Choose another name, or ask to overwrite it (--overwrite).`);
  mkdirSync(dirname(file), { recursive: true });
  accessSync(dirname(file), constants.W_OK);
}

/** Joins short strings into pieces of 64 kB, so that there are few writes. */
function* gathered(pieces: Iterable<string | Uint8Array>): Generator<string | Uint8Array> {
  let part = '';
  for (const piece of pieces) {
    if (typeof piece === 'string' && (part += piece).length < 1 << 16) continue;
    yield part;
    if (typeof piece !== 'string') yield piece;
    part = '';
  }
  yield part;
}

const temporaryFor = (file: string): string => `${file}.${process.pid}-${threadId}.tmp`;
