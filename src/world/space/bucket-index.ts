import { grown } from '../../base/grown.js';
import { Buckets } from './buckets.js';
import type { NeighbourBuffer } from './neighbour-buffer.js';
import type { Index, Positions, Space } from './space.js';

/** A bucket holds 2⁴ cells of one line. */
const STRIP_BITS = 4;
/** The most cells that a query spans along an axis whose cells have the full size. */
const SPAN = 8;

/**
 * A uniform grid over continuous space. Where agents are dense its cells are narrow, so that a query
 * reads little beyond its radius. Where the world has far more cells than agents it is folded:
 * distant cells share a bucket, and memory follows the population instead of the area.
 */
export class BucketIndex implements Index {
  private readonly buckets = new Buckets();
  /** Along each axis: the number of cells, cells to a unit of length, and the extent if it wraps. */
  private readonly cells = new Float64Array(3);
  private readonly density = new Float64Array(3);
  private readonly periods = new Float64Array(3).fill(Infinity);
  private readonly origin = new Float64Array(3);
  private folded = false;
  private stripBits = 0;
  private rowPitch = 0;
  private layerPitch = 0;
  private mask = 0;
  /** Runs of cells, each as its first and its end. */
  private runs = new Int32Array(0);
  /** A ball with the radius of the last query. */
  private readonly probe = new Float64Array(4);
  /** The first cell of the present query along each axis, and then how many it spans. */
  private readonly box = new Int32Array(6);
  private readonly point = new Float64Array(3);

  constructor(
    private readonly positions: Positions,
    private readonly space: Space,
    private readonly cellSize: number,
  ) {
    this.periods.set(space.periods.subarray(0, space.dimensions));
    this.origin.set(space.origin);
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
    results.size = 0;
    results.measured = true;
    const end = this.listRuns(0);
    this.buckets.scan(this.runs, end, ball, except, periods, results);
  }

  prefetch(rows: Int32Array, size: number): number {
    const { positions, probe } = this;
    let end = 0;
    for (let i = 0; i < size; i++) {
      this.frame(positions.read(rows[i], probe));
      end = this.listRuns(end);
    }
    return this.buckets.prefetch(this.runs, end, rows, size);
  }

  /** Adds the runs of cells in `box` to `runs`, from `start`. Returns where they end. */
  private listRuns(start: number): number {
    const { box, buckets, stripBits } = this;
    const strip = 1 << stripBits;
    const columns = this.cells[0] | 0;
    const most = start + 2 * box[3] * box[4] * box[5];
    if (most > this.runs.length) this.runs = grown(this.runs, new Int32Array(2 * most));
    const { runs } = this;
    let end = start;
    for (let k = 0, z = box[2]; k < box[5]; k++, z = this.after(z, 1, 2))
      for (let j = 0, y = box[1]; j < box[4]; j++, y = this.after(y, 1, 1))
        for (let left = box[3], x = box[0]; left > 0;) {
          const cell = x & (strip - 1);
          const run = stripBits === 0 ? 1 : Math.min(left, strip - cell, columns - x);
          const first = buckets.at(this.bucketOf(x, y, z), cell);
          if (stripBits !== 0 || !lists(runs, start, end, first)) {
            runs[end++] = first;
            runs[end++] = first + run;
          }
          left -= run;
          x = this.after(x, run, 0);
        }
    return end;
  }

  /** Sets `box` around the query, and says whether an offset in it may need to wrap. */
  private frame(ball: Float64Array): boolean {
    const { box, periods, cells } = this;
    let crosses = false;
    box[2] = 0;
    box[5] = 1;
    for (let axis = 0; axis < this.space.dimensions; axis++) {
      const at = ball[axis] - this.origin[axis];
      const wraps = periods[axis] < Infinity;
      // The margin keeps an agent at exactly the radius from being lost to rounding.
      const reach = ball[3] + 1e-15 * (ball[3] + (wraps ? periods[axis] : Math.abs(at)));
      const low = Math.floor((at - reach) * this.density[axis]);
      const high = Math.floor((at + reach) * this.density[axis]);
      if (wraps && (low < 0 || high >= cells[axis])) {
        crosses = true;
        box[axis] = low < 0 ? Math.max(0, low + cells[axis]) : this.bounded(low, axis);
        box[axis + 3] = Math.min(high - low + 1, cells[axis]);
      } else {
        box[axis] = this.bounded(low, axis);
        box[axis + 3] = this.bounded(high, axis) - this.bounded(low, axis) + 1;
      }
      if (this.folded) box[axis + 3] = Math.min(box[axis + 3], SPAN);
    }
    return crosses;
  }

  /** The cell `steps` further along an axis. */
  private after(cell: number, steps: number, axis: number): number {
    const next = (cell + steps) | 0;
    return next === this.cells[axis] ? 0 : next;
  }

  private bounded(cell: number, axis: number): number {
    const cells = this.cells[axis];
    return cell >= cells ? cells - 1 : cell < 0 && cells < Infinity ? 0 : cell;
  }

  private bucketOf(x: number, y: number, z: number): number {
    return (
      ((x >> this.stripBits) + Math.imul(y, this.rowPitch) + Math.imul(z, this.layerPitch)) &
      this.mask
    );
  }

  private cellAt(point: Float64Array): number {
    const { density, origin } = this;
    const x = this.bounded(Math.floor((point[0] - origin[0]) * density[0]), 0) | 0;
    const y = this.bounded(Math.floor((point[1] - origin[1]) * density[1]), 1) | 0;
    const up = point[2] - origin[2];
    const z = up === 0 ? 0 : this.bounded(Math.floor(up * density[2]), 2) | 0;
    return this.buckets.at(this.bucketOf(x, y, z), x & ((1 << this.stripBits) - 1));
  }

  /** Chooses the cells, and how they map to buckets. */
  private layOut(count: number): void {
    const { cells, density, cellSize } = this;
    const { size } = this.space;
    const along = (extent: number): number =>
      extent === Infinity ? extent : Math.min(Math.ceil(extent / cellSize), 1 << 28);
    for (let axis = 0; axis < 3; axis++) cells[axis] = axis < size.length ? along(size[axis]) : 1;
    const total = cells[0] * cells[1] * cells[2];
    this.folded = total > 8 * count + 256;
    if (!this.folded) cells[0] *= total < count / 2 ? 4 : total < 2 * count ? 2 : 1;
    size.forEach(
      (extent, axis) => (density[axis] = extent < Infinity ? cells[axis] / extent : 1 / cellSize),
    );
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
      this.rowPitch = Math.ceil(cells[0] / (1 << STRIP_BITS));
      this.layerPitch = (this.rowPitch * cells[1]) | 0;
      this.mask = -1;
      this.stripBits = STRIP_BITS;
      this.buckets.clear(this.layerPitch * cells[2], 1 << STRIP_BITS);
    }
  }
}

/** Whether one of the runs starts at `cell`. In a folded grid, two cells of one query may share a bucket. */
function lists(runs: Int32Array, start: number, end: number, cell: number): boolean {
  for (let i = start; i < end; i += 2) if (runs[i] === cell) return true;
  return false;
}
