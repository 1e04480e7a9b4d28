import type { NeighbourBuffer } from './neighbour-buffer.js';

/** What an index reads of one population. */
export interface Positions {
  readonly rows: {
    readonly visible: number;
    readonly capacity: number;
    /** Whether agents may move while the index is in use. */
    readonly sequential: boolean;
    isVisible(row: number): boolean;
  };
  /** Whether no two of them can share a cell. */
  readonly exclusive: boolean;
  readonly column: { readonly seen: Float64Array; readonly width: number };
  /** Copies the position that others see to `point`. */
  read(row: number, point: Float64Array): Float64Array;
}

/**
 * Finds one population's agents near a place. It follows their moves within a stage. Points are
 * typed arrays, which keep their numbers unboxed. A `ball` is a point and then a radius.
 */
export interface Index {
  rebuild(): void;
  insert(row: number, point: Float64Array): void;
  remove(row: number): void;
  move(row: number, point: Float64Array): void;
  gather(ball: Float64Array, except: number, results: NeighbourBuffer): void;
  /** Reads what queries and moves from these rows are likely to read. The result has no meaning. */
  prefetch?(rows: Int32Array, size: number): number;
}
