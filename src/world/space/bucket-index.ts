import { grown } from '../../base/grown.js';
import { Axis } from './axis.js';
import { Buckets } from './buckets.js';
import type { NeighbourBuffer } from './neighbour-buffer.js';
import type { Space } from './space.js';
import type { Index, Positions } from './spatial-index.js';

/** A bucket holds 2⁴ cells of one line. */
const STRIP_BITS = 4;
/** The most cells that a query spans along an axis whose cells have the full size. */
const SPAN = 8;
const UNLIMITED = 0x3fffffff;

/**
 * A uniform grid over continuous space. Where agents are dense its cells are narrow, so that a query
 * reads little beyond its radius. Where the world has far more cells than agents it is folded:
 * distant cells share a bucket, and memory follows the population instead of the area.
 */
export class BucketIndex implements Index {
  private readonly buckets = new Buckets();
  private readonly x: Axis;
  private readonly y: Axis;
  private readonly z: Axis;
  private readonly is3D: boolean;
  /** Along each axis, the extent if it wraps, or else infinity. */
  private readonly periods: Float64Array;
  private folded = false;
  private stripBits = 0;
  private rowPitch = 0;
  private layerPitch = 0;
  private mask = 0;
  /** Runs of cells, each as its first and its end. */
  private runs = new Int32Array(0);
  /** A ball with the radius of the last query. */
  private readonly probe = new Float64Array(4);
  /** How many there have been since the last `prefetch`. */
  private queries = 0;
  private readonly point = new Float64Array(3);

  constructor(
    private readonly positions: Positions,
    space: Space,
    cellSize: number,
  ) {
    [this.x, this.y, this.z] = [0, 1, 2].map((axis) => new Axis(space, axis, cellSize));
    this.is3D = space.dimensions > 2;
    this.periods = space.periods.map((period, axis) =>
      axis < space.dimensions ? period : Infinity,
    );
  }

  rebuild(): void {
    const { positions, buckets, point } = this;
    const { rows } = positions;
    this.layOut(rows.visible);
    buckets.reserveRows(rows.capacity);
    for (let row = 0; row < rows.visible; row++)
      if (rows.isVisible(row)) buckets.count(row, this.cellAt(positions.read(row, point)));
    buckets.arrange(rows.sequential);
    for (let row = rows.visible - 1; row >= 0; row--)
      if (rows.isVisible(row)) buckets.place(row, positions.read(row, point));
  }

  insert(row: number, point: Float64Array): void {
    this.buckets.reserveRows(this.positions.rows.capacity);
    this.buckets.insert(row, this.cellAt(point), point);
  }

  remove(row: number): void {
    this.buckets.remove(row);
  }

  move(row: number, point: Float64Array): void {
    this.buckets.move(row, this.cellAt(point), point);
  }

  gather(ball: Float64Array, except: number, results: NeighbourBuffer): void {
    const periods = this.frame(ball) ? this.periods : undefined;
    this.probe[3] = ball[3];
    this.queries++;
    results.size = 0;
    results.measured = true;
    const end = this.listRuns(0);
    this.buckets.scan(this.runs, end, ball, except, periods, results);
  }

  prefetch(rows: Int32Array, size: number): number {
    const { positions, probe, queries } = this;
    this.queries = 0;
    // An index that few turns ask would cost more to fetch than it saves.
    if (2 * queries < size) return 0;
    let end = 0;
    for (let i = 0; i < size; i++) {
      this.frame(positions.read(rows[i], probe));
      end = this.listRuns(end);
    }
    return this.buckets.prefetch(this.runs, end, rows, size);
  }

  /** Frames each axis around a query, and says whether an offset in it may need to wrap. */
  private frame(ball: Float64Array): boolean {
    const most = this.folded === true ? SPAN : UNLIMITED;
    const across = this.x.frame(ball, most);
    const along = this.y.frame(ball, most);
    return (this.is3D === true && this.z.frame(ball, most)) || across || along;
  }

  /** Adds the runs of cells in the frame to `runs`, from `start`. Returns where they end. */
  private listRuns(start: number): number {
    const { x: columns, y: lines, z: levels, buckets, stripBits } = this;
    const strip = 1 << stripBits;
    const most = start + 2 * columns.span * lines.span * levels.span;
    if (most > this.runs.length) this.runs = grown(this.runs, new Int32Array(2 * most));
    const { runs } = this;
    let end = start;
    for (let k = 0, z = levels.first; k < levels.span; k++, z = levels.after(z, 1))
      for (let j = 0, y = lines.first; j < lines.span; j++, y = lines.after(y, 1))
        for (let left = columns.span, x = columns.first; left > 0;) {
          const cell = x & (strip - 1);
          const run = stripBits === 0 ? 1 : Math.min(left, strip - cell, columns.from(x));
          const first = buckets.at(this.bucketOf(x, y, z), cell);
          if (stripBits !== 0 || !lists(runs, start, end, first)) {
            runs[end++] = first;
            runs[end++] = first + run;
          }
          left -= run;
          x = columns.after(x, run);
        }
    return end;
  }

  private bucketOf(x: number, y: number, z: number): number {
    return (
      ((x >> this.stripBits) + Math.imul(y, this.rowPitch) + Math.imul(z, this.layerPitch)) &
      this.mask
    );
  }

  private cellAt(point: Float64Array): number {
    const x = this.x.cellAt(point);
    const y = this.y.cellAt(point);
    const z = this.is3D === true ? this.z.cellAt(point) : 0;
    return this.buckets.at(this.bucketOf(x, y, z), x & ((1 << this.stripBits) - 1));
  }

  /** Chooses the cells, and how they map to buckets. */
  private layOut(count: number): void {
    const { x, y, z } = this;
    x.divide(1);
    y.divide(1);
    z.divide(1);
    const total = x.cells * y.cells * z.cells;
    this.folded = total > 8 * count + 256;
    if (!this.folded) x.divide(total < count / 2 ? 4 : total < 2 * count ? 2 : 1);
    if (this.folded) {
      let length = 256;
      while (length < 2 * count) length *= 2;
      // Odd pitches near irrational shares of the table spread lines and blocks of cells evenly.
      this.rowPitch = (length * 0.618034) | 1;
      this.layerPitch = (length * 0.414214) | 1;
      this.mask = length - 1;
      this.stripBits = 0;
      this.buckets.clear(length, 1);
    } else {
      this.rowPitch = Math.ceil(x.cells / (1 << STRIP_BITS)) | 0;
      this.layerPitch = (this.rowPitch * y.cells) | 0;
      this.mask = -1;
      this.stripBits = STRIP_BITS;
      this.buckets.clear((this.layerPitch * z.cells) | 0, 1 << STRIP_BITS);
    }
  }
}

/** Whether one of the runs starts at `cell`. In a folded grid, two cells of one query may share a bucket. */
function lists(runs: Int32Array, start: number, end: number, cell: number): boolean {
  for (let i = start; i < end; i += 2) if (runs[i] === cell) return true;
  return false;
}
