import { found } from '../found.js';
import type { Table } from '../table.js';
import { turn } from '../turn.js';
import { origin, target, type Index, type Space } from './space.js';

/** The most cells that a query spans along one axis, rounding included. */
const SPAN = 5;
/** The numbers in an entry: x, y, z and the row. */
const ENTRY = 4;
/** The numbers that describe a bucket: its first entry, how many it has, and how many fit. */
const BUCKET = 3;

/**
 * A uniform grid over continuous space. Each bucket is a run of entries that hold copies of the
 * positions, so a query reads memory in order. Where the world has far more cells than agents,
 * distant cells share a bucket, and memory follows the population instead of the area.
 */
export class BucketIndex implements Index {
  /** Cells along each axis if the space wraps, and cells to a unit of length. */
  private readonly cells = new Float64Array(3).fill(Infinity);
  private readonly density = new Float64Array(3);
  /** The extent of each axis that wraps. */
  private readonly periods = new Float64Array(3).fill(Infinity);
  private rowPitch = 0;
  private layerPitch = 0;
  private mask = 0;
  /** Whether cells share buckets, so that a query must not scan one twice. */
  private folded = false;
  private readonly visited = new Int32Array(SPAN * SPAN * SPAN);
  private visits = 0;
  private buckets = new Int32Array(0);
  private entries = new Float64Array(0);
  private used = 0;
  private entryOf = new Int32Array(0);
  private readonly point = new Float64Array(3);

  constructor(
    private readonly table: Table,
    private readonly space: Space,
    cellSize: number,
  ) {
    space.size.forEach((extent, axis) => {
      const cells = Math.min(Math.max(1, Math.floor(extent / cellSize)), 0x10000000);
      this.density[axis] = extent === Infinity ? 1 / cellSize : cells / extent;
      if (space.wrap) this.periods[axis] = extent;
      if (extent < Infinity) this.cells[axis] = cells;
    });
    if (space.dimensions === 2) this.cells[2] = 1;
  }

  rebuild(): void {
    const { table } = this;
    const count = table.visible;
    const buckets = this.layOut(count);
    if (this.entryOf.length < table.capacity) this.entryOf = new Int32Array(table.capacity);
    const bucketOf = this.entryOf;
    for (let row = 0; row < count; row++) {
      bucketOf[row] = this.bucketAt(table.located().read(row, this.point, false));
      buckets[bucketOf[row] + 2]++;
    }
    let used = 0;
    for (let at = 0; at < buckets.length; at += BUCKET) {
      buckets[at] = used;
      if (turn.sequential && buckets[at + 2] > 0) buckets[at + 2] += 1 + (buckets[at + 2] >> 2);
      used += buckets[at + 2];
    }
    this.used = 0;
    this.allocate(used);
    for (let row = 0; row < count; row++)
      if (table.isVisible(row))
        this.append(bucketOf[row], row, table.located().read(row, this.point, false));
  }

  insert(row: number): void {
    if (row >= this.entryOf.length) {
      const entryOf = new Int32Array(this.table.capacity);
      entryOf.set(this.entryOf);
      this.entryOf = entryOf;
    }
    this.append(this.bucketAt(target), row, target);
  }

  remove(row: number): void {
    const bucket = this.bucketAt(this.table.located().read(row, this.point, false));
    const last = this.buckets[bucket] + --this.buckets[bucket + 1];
    this.copy(last, this.entryOf[row]);
  }

  move(row: number): void {
    const bucket = this.bucketAt(target);
    const entry = this.entryOf[row];
    const first = this.buckets[bucket];
    if (entry >= first && entry < first + this.buckets[bucket + 1]) {
      this.write(entry, row, target);
    } else {
      this.remove(row);
      this.append(bucket, row, target);
    }
  }

  gather(except: number): void {
    // The margin keeps an agent at exactly the radius from being lost to rounding.
    const reach = origin[3] + 1e-15 * (origin[3] + this.scale());
    const x0 = this.cell(origin[0] - reach, 0);
    const y0 = this.cell(origin[1] - reach, 1);
    const z0 = this.cell(origin[2] - reach, 2);
    const cells = this.cells;
    const xs = Math.min(this.cell(origin[0] + reach, 0) - x0 + 1, cells[0], SPAN);
    const ys = Math.min(this.cell(origin[1] + reach, 1) - y0 + 1, cells[1], SPAN);
    const zs = Math.min(this.cell(origin[2] + reach, 2) - z0 + 1, cells[2], SPAN);
    found.size = 0;
    found.measured = true;
    this.visits = 0;
    for (let k = 0; k < zs; k++)
      for (let j = 0; j < ys; j++) {
        const line = this.line(this.wrapped(y0 + j, 1), this.wrapped(z0 + k, 2));
        for (let i = 0; i < xs; i++) {
          const bucket = ((line + this.wrapped(x0 + i, 0)) & this.mask) * BUCKET;
          if (this.buckets[bucket + 1] > 0 && (!this.folded || this.firstVisit(bucket)))
            this.scan(bucket, except);
        }
      }
  }

  private scan(bucket: number, except: number): void {
    const first = this.buckets[bucket] * ENTRY;
    const size = this.buckets[bucket + 1];
    found.reserve(found.size + size);
    const { rows, offsets } = found;
    const { entries, periods } = this;
    const width = periods[0];
    const height = periods[1];
    const depth = periods[2];
    const fromX = origin[0];
    const fromY = origin[1];
    const fromZ = origin[2];
    const limit = origin[3] * origin[3];
    let find = found.size;
    for (let at = first, end = first + size * ENTRY; at < end; at = (at + ENTRY) | 0) {
      let x = entries[at] - fromX;
      let y = entries[(at + 1) | 0] - fromY;
      let z = entries[(at + 2) | 0] - fromZ;
      if (Math.abs(x + x) > width) x += x > 0 ? -width : width;
      if (Math.abs(y + y) > height) y += y > 0 ? -height : height;
      if (Math.abs(z + z) > depth) z += z > 0 ? -depth : depth;
      const squared = x * x + y * y + z * z;
      const row = entries[(at + 3) | 0] | 0;
      // Writing every candidate and keeping some avoids a branch that no processor can predict.
      const to = find << 2;
      rows[find] = row;
      offsets[to] = x;
      offsets[to | 1] = y;
      offsets[to | 2] = z;
      offsets[to | 3] = squared;
      find = (find + (+(squared <= limit) & +(row !== except))) | 0;
    }
    found.size = find;
  }

  private firstVisit(bucket: number): boolean {
    for (let i = 0; i < this.visits; i++) if (this.visited[i] === bucket) return false;
    this.visited[this.visits++] = bucket;
    return true;
  }

  private scale(): number {
    const { wrap, width, height, depth } = this.space;
    return wrap
      ? width + height + depth
      : Math.abs(origin[0]) + Math.abs(origin[1]) + Math.abs(origin[2]);
  }

  /** Chooses how cells map to buckets. */
  private layOut(count: number): Int32Array {
    const [columns, rows, layers] = this.cells;
    let length = 256;
    while (length < 2 * count) length *= 2;
    this.folded = columns * rows * layers > length;
    // Odd pitches near irrational shares of the table spread lines and blocks of cells evenly.
    this.rowPitch = this.folded ? (length * 0.618034) | 1 : columns;
    this.layerPitch = this.folded ? (length * 0.414214) | 1 : columns * rows;
    this.mask = length - 1;
    const size = Math.min(columns * rows * layers, length) * BUCKET;
    if (this.buckets.length !== size) this.buckets = new Int32Array(size);
    return this.buckets.fill(0);
  }

  /** A cell's number along an axis. In a wrapping space it may lie beyond either end. */
  private cell(coordinate: number, axis: number): number {
    const cell = Math.floor(coordinate * this.density[axis]);
    const cells = this.cells[axis];
    if (this.space.wrap) return cell;
    return cells === Infinity ? cell : Math.max(0, Math.min(cell, cells - 1));
  }

  private wrapped(cell: number, axis: number): number {
    const cells = this.cells[axis];
    if ((cell >= 0 && cell < cells) || cells === Infinity) return cell | 0;
    return (cell - cells * Math.floor(cell / cells)) | 0;
  }

  private line(y: number, z: number): number {
    return (Math.imul(y, this.rowPitch) + Math.imul(z, this.layerPitch)) | 0;
  }

  private bucketAt(point: Float64Array): number {
    const x = this.wrapped(this.cell(point[0], 0), 0);
    const y = this.wrapped(this.cell(point[1], 1), 1);
    const z = this.wrapped(this.cell(point[2], 2), 2);
    return ((this.line(y, z) + x) & this.mask) * BUCKET;
  }

  private append(bucket: number, row: number, point: Float64Array): void {
    const buckets = this.buckets;
    const size = buckets[bucket + 1]++;
    if (size === buckets[bucket + 2]) {
      const first = this.allocate((buckets[bucket + 2] = 2 * size + 2));
      for (let i = 0; i < size; i++) this.copy(buckets[bucket] + i, first + i);
      buckets[bucket] = first;
    }
    this.write(buckets[bucket] + size, row, point);
  }

  private allocate(count: number): number {
    const first = this.used;
    this.used += count;
    if (this.used * ENTRY > this.entries.length) {
      const entries = new Float64Array(Math.ceil(this.used * 1.25) * ENTRY);
      entries.set(this.entries);
      this.entries = entries;
    }
    return first;
  }

  private write(entry: number, row: number, point: Float64Array): void {
    const entries = this.entries;
    entries[entry * ENTRY] = point[0];
    entries[entry * ENTRY + 1] = point[1];
    entries[entry * ENTRY + 2] = point[2];
    entries[entry * ENTRY + 3] = row;
    this.entryOf[row] = entry;
  }

  private copy(from: number, to: number): void {
    const entries = this.entries;
    for (let k = 0; k < ENTRY; k++) entries[to * ENTRY + k] = entries[from * ENTRY + k];
    this.entryOf[entries[to * ENTRY + 3]] = to;
  }
}
