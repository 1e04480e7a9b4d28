import { createHash } from 'node:crypto';
import {
  closeSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readSync,
  statSync,
  writeSync,
} from 'node:fs';
import { fail, messageOf } from '../base/errors.js';

/** More of a file, and the ending that makes the file valid if nothing follows. */
export interface FilePiece {
  readonly body: Uint8Array;
  readonly ending?: Uint8Array;
}

/** How far a file had grown, and a digest of the bytes just before, by which it is known again. */
export interface Extent {
  readonly length: number;
  readonly tail: string;
}

const NOTHING = new Uint8Array(0);
const TAIL_BYTES = 1 << 16;

/** Whether the file at `path` is one that had this extent, and has at most grown since. */
export function hasExtent(path: string, { length, tail }: Extent): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isFile() || found.size < length) return false;
  const descriptor = openSync(path, 'r');
  try {
    return tailOf(descriptor, length) === tail;
  } finally {
    closeSync(descriptor);
  }
}

function tailOf(descriptor: number, length: number): string {
  const bytes = Buffer.alloc(Math.min(length, TAIL_BYTES));
  readSync(descriptor, bytes, 0, bytes.length, length - bytes.length);
  return createHash('sha256').update(bytes).digest('hex');
}

/**
 * A file that is whole after every write. Each piece replaces the last one's ending, such as
 * Parquet's footer. If the disk fills up, the old ending goes back into the room that it had.
 */
export class GrowingFile {
  readonly #descriptor: number;
  #ending: Uint8Array = NOTHING;
  #length = 0;
  #broken = false;

  /** With `from`, the file is cut back to that extent, and grows on from there. */
  constructor(
    readonly path: string,
    overwrite = false,
    from?: Extent,
  ) {
    this.#descriptor = openSync(path, from ? 'r+' : overwrite ? 'w+' : 'wx+');
    if (from) ftruncateSync(this.#descriptor, (this.#length = from.length));
  }

  /** Waits until all that was appended is on the disk. */
  sync(): void {
    fsyncSync(this.#descriptor);
  }

  get extent(): Extent {
    return { length: this.#length, tail: tailOf(this.#descriptor, this.#length) };
  }

  /** Does nothing once a write has failed, since the file would have a gap. */
  append({ body, ending = NOTHING }: FilePiece): void {
    if (this.#broken) return;
    try {
      this.#write(ending.length > 0 ? Buffer.concat([body, ending]) : body);
    } catch (error) {
      this.#broken = true;
      ftruncateSync(this.#descriptor, this.#length + this.#ending.length);
      this.#write(this.#ending);
      fail(`Could not write ${this.path} (${messageOf(error)}). What came before is readable.`);
    }
    this.#length += body.length;
    this.#ending = ending;
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #write(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length;)
      at += writeSync(this.#descriptor, bytes, at, bytes.length - at, this.#length + at);
  }
}
