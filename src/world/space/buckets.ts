import { grown } from '../../base/grown.js';
import type { NeighbourBuffer } from './neighbour-buffer.js';

/** The numbers in an entry: x, y, z and the row. */
const ENTRY = 4;
/** The most entries of one run that `prefetch` reads. */
const PREFETCHED = 32;

/**
 * Copies of positions, in buckets. A bucket holds a strip of neighbouring cells, sorted by cell and
 * with no gaps, so a query reads several cells as one run of memory. Its free room comes last.
 */
export class Buckets {
  /** Cells in a bucket. */
  private cells = 1;
  /** For each bucket: where each cell starts, where the free room starts, and where that ends. */
  private bounds = new Int32Array(0);
  private entries = new Float64Array(0);
  private used = 0;
  /** For each row, its entry, and its cell's place in `bounds`. */
  private entryOf = new Int32Array(0);
  private cellOf = new Int32Array(0);

  /** Where in `bounds` a cell of a bucket is. */
  at(bucket: number, cell: number): number {
    return (Math.imul(bucket, this.cells + 2) + cell) | 0;
  }

  /** Starts a rebuild, which goes on with `count` for each row, `arrange`, and `place` for each. */
  clear(buckets: number, cells: number): void {
    this.cells = cells;
    const length = buckets * (cells + 2);
    this.bounds = this.bounds.length === length ? this.bounds.fill(0) : new Int32Array(length);
    this.used = 0;
  }

  count(row: number, cell: number): void {
    this.cellOf[row] = cell;
    this.bounds[cell]++;
  }

  /** Turns each cell's count into its end, from which `place` works back to its start. */
  arrange(roomy: boolean): void {
    const { bounds, cells } = this;
    let end = 0;
    for (let first = 0; first < bounds.length; first += cells + 2) {
      const start = end;
      for (let cell = first; cell <= first + cells; cell++) bounds[cell] = end += bounds[cell];
      if (roomy && end > start) end += 1 + ((end - start) >> 3);
      bounds[first + cells + 1] = end;
    }
    this.allocate(end);
  }

  place(row: number, point: Float64Array): void {
    this.write(--this.bounds[this.cellOf[row]], row, point);
  }

  reserveRows(capacity: number): void {
    if (capacity <= this.entryOf.length) return;
    this.entryOf = grown(this.entryOf, new Int32Array(capacity));
    this.cellOf = grown(this.cellOf, new Int32Array(capacity));
  }

  insert(row: number, cell: number, point: Float64Array): void {
    const { bounds } = this;
    const free = this.freeRoomOf(cell);
    if (bounds[free] === bounds[free + 1]) this.relocate(free);
    this.write(this.slide(bounds[free], free, cell), row, point);
    this.cellOf[row] = cell;
  }

  remove(row: number): void {
    const cell = this.cellOf[row];
    this.slide(this.entryOf[row], cell, this.freeRoomOf(cell));
  }

  move(row: number, cell: number, point: Float64Array): void {
    const from = this.cellOf[row];
    if (from === cell || this.freeRoomOf(from) === this.freeRoomOf(cell)) {
      this.write(this.slide(this.entryOf[row], from, cell), row, point);
      this.cellOf[row] = cell;
    } else {
      this.remove(row);
      this.insert(row, cell, point);
    }
  }

  /**
   * Adds to `results` those in the `runs` of cells who are in `ball`. With `periods`, offsets take
   * the short way around each axis.
   */
  scan(
    runs: Int32Array,
    end: number,
    ball: Float64Array,
    except: number,
    periods: Float64Array | undefined,
    results: NeighbourBuffer,
  ): void {
    const { bounds, entries } = this;
    let candidates = 0;
    for (let i = 0; i < end; i += 2) candidates += bounds[runs[i + 1]] - bounds[runs[i]];
    results.reserve(candidates);
    const { rows, offsets } = results;
    const fromX = ball[0];
    const fromY = ball[1];
    const fromZ = ball[2];
    const limit = ball[3] * ball[3];
    const wraps = periods !== undefined;
    const width = wraps ? periods[0] : Infinity;
    const height = wraps ? periods[1] : Infinity;
    const depth = wraps ? periods[2] : Infinity;
    const skipped = except | 0;
    let kept = 0;
    for (let i = 0; i < end; i += 2) {
      const stop = bounds[runs[i + 1]] << 2;
      for (let at = bounds[runs[i]] << 2; at < stop; at = (at + ENTRY) | 0) {
        let x = entries[at] - fromX;
        let y = entries[at | 1] - fromY;
        let z = entries[at | 2] - fromZ;
        if (wraps) {
          if (Math.abs(x + x) > width) x += x > 0 ? -width : width;
          if (Math.abs(y + y) > height) y += y > 0 ? -height : height;
          if (Math.abs(z + z) > depth) z += z > 0 ? -depth : depth;
        }
        const squared = x * x + y * y + z * z;
        const row = entries[at | 3] | 0;
        // Writing every candidate and keeping some avoids a branch that no processor can predict.
        const to = kept << 2;
        rows[kept] = row;
        offsets[to] = x;
        offsets[to | 1] = y;
        offsets[to | 2] = z;
        offsets[to | 3] = squared;
        kept = (kept + (+(squared <= limit) & +(row !== skipped))) | 0;
      }
    }
    results.size = kept;
  }

  /** Reads `runs` of cells, which it overwrites, and the places of `rows`. The result has no meaning. */
  prefetch(runs: Int32Array, end: number, rows: Int32Array, size: number): number {
    const { bounds, entries, entryOf, cellOf } = this;
    let read = 0;
    for (let i = 0; i < size; i++) read ^= entryOf[rows[i]] ^ cellOf[rows[i]];
    for (let i = 0; i < end; i++) runs[i] = bounds[runs[i]] << 2;
    // The processor fetches 64 bytes at a time, and follows a long run by itself.
    for (let i = 0; i < end; i += 2)
      for (
        let at = runs[i], stop = Math.min(runs[i + 1], at + PREFETCHED * ENTRY);
        at < stop;
        at += 8
      )
        read ^= entries[at | 3];
    return read;
  }

  private freeRoomOf(cell: number): number {
    return cell - (cell % (this.cells + 2)) + this.cells;
  }

  /** Moves a hole from one cell of a bucket to another, by one copy for each cell on the way. */
  private slide(start: number, from: number, to: number): number {
    const { bounds } = this;
    let hole = start;
    for (let cell = from; cell !== to; cell += from < to ? 1 : -1) {
      const edge = from < to ? --bounds[cell + 1] : bounds[cell]++;
      if (edge !== hole) this.copy(edge, hole);
      hole = edge;
    }
    return hole;
  }

  /** Moves a full bucket to the end of the entries, with room to double. */
  private relocate(free: number): void {
    const { bounds, cells } = this;
    const start = bounds[free - cells];
    const size = bounds[free] - start;
    const shift = this.allocate(2 * size + 2) - start;
    for (let entry = start; entry < start + size; entry++) this.copy(entry, entry + shift);
    for (let cell = free - cells; cell <= free; cell++) bounds[cell] += shift;
    bounds[free + 1] = this.used;
  }

  private allocate(count: number): number {
    this.used += count;
    if (this.used * ENTRY > this.entries.length)
      this.entries = grown(this.entries, new Float64Array(Math.ceil(this.used * 1.25) * ENTRY));
    return this.used - count;
  }

  private write(entry: number, row: number, point: Float64Array): void {
    const { entries } = this;
    entries[entry * ENTRY] = point[0];
    entries[entry * ENTRY + 1] = point[1];
    entries[entry * ENTRY + 2] = point[2];
    entries[entry * ENTRY + 3] = row;
    this.entryOf[row] = entry;
  }

  private copy(from: number, to: number): void {
    const { entries } = this;
    for (let k = 0; k < ENTRY; k++) entries[to * ENTRY + k] = entries[from * ENTRY + k];
    this.entryOf[entries[to * ENTRY + 3] | 0] = to;
  }
}
