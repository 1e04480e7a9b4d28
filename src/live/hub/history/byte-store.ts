/** Holds the latest `capacity` bytes of those that were written, outside the JavaScript heap. */
export interface ByteStore {
  readonly capacity: number;
  /** Each write starts where the one before ended. The bytes are copied before it returns. */
  write(start: number, bytes: Uint8Array<ArrayBuffer>): void;
  /** Gives the bytes of one earlier write. */
  read(start: number, length: number): Promise<ArrayBuffer>;
  close(): void;
}

/** The most bytes of a store that may be held in memory. */
export const MEMORY_CAPACITY = 512e6;

/**
 * The store for a worker with no file system. A browser moves blobs to its disk when memory is short,
 * and drops them with the page, whereas files in its private file system would stay behind.
 */
export function blobStore(): ByteStore {
  const blobs = new Map<number, Blob>();
  return {
    capacity: MEMORY_CAPACITY,
    write: (start, bytes) => {
      blobs.set(start, new Blob([bytes]));
      for (const oldest of blobs.keys()) {
        if (oldest >= start + bytes.length - MEMORY_CAPACITY) break;
        blobs.delete(oldest);
      }
    },
    read: (start) => (blobs.get(start) as Blob).arrayBuffer(),
    close: () => blobs.clear(),
  };
}
