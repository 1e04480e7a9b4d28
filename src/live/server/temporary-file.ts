import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, statfsSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blobStore, MEMORY_CAPACITY, type ByteStore } from '../hub/history/byte-store.js';

const MAX_BYTES = 4e9;
/** The most of a disk's free space that one file takes. */
const MAX_SHARE = 0.25;
/** The type that `statfs` gives for Linux's tmpfs, whose files are in memory. Many systems mount it as /tmp. */
const TMPFS = 0x01021994;

/**
 * A ring buffer in a temporary file, or in memory if no file can be made. The file loses its name at
 * once, so the system frees it however the thread or the process ends.
 */
export function temporaryFile(): ByteStore {
  try {
    const { type, bavail, bsize } = statfsSync(tmpdir());
    const path = join(tmpdir(), `pincer-ticks-${randomUUID()}`);
    const file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    const most = type === TMPFS ? MEMORY_CAPACITY : MAX_BYTES;
    return ringIn(file, Math.floor(Math.min(most, MAX_SHARE * bavail * bsize)));
  } catch {
    return blobStore();
  }
}

/** A store in an open file, which wraps round to its start at `capacity` bytes. */
export function ringIn(file: number, capacity: number): ByteStore {
  const transfer = (
    move: (file: number, bytes: Uint8Array, offset: number, length: number, at: number) => number,
    start: number,
    bytes: Uint8Array,
  ): void => {
    for (let done = 0; done < bytes.length;) {
      const at = (start + done) % capacity;
      const moved = move(file, bytes, done, Math.min(bytes.length - done, capacity - at), at);
      if (moved === 0) throw new Error('The temporary file is shorter than what was written.');
      done += moved;
    }
  };
  return {
    capacity,
    write: (start, bytes) => transfer(writeSync, start, bytes),
    // It reads at once, since a later write may overwrite these bytes.
    read: (start, length) =>
      new Promise((resolve) => {
        const bytes = new Uint8Array(length);
        transfer(readSync, start, bytes);
        resolve(bytes.buffer);
      }),
    close: () => closeSync(file),
  };
}
