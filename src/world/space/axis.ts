import type { Space } from './space.js';

/** The cells of an index along one axis of a continuous space. */
export class Axis {
  // These start as fractions, so that V8 stores them as floats and never has to change their layout.
  /** The number of cells, which is infinite if the space is. */
  cells = 0.5;
  /** Cells to a unit of length. */
  private density = 0.5;
  private origin = 0.5;
  private extent = 0.5;
  /** The first cell that the present query covers, and how many it spans. */
  first = 0;
  span = 1;
  /** The cell after which comes the first again, or 0 if none does. */
  private end = 0;
  private readonly wraps: boolean;

  constructor(
    space: Space,
    /** 0 for x, 1 for y and 2 for z. */
    private readonly number: number,
    private readonly cellSize: number,
  ) {
    this.origin = space.origin[number] ?? 0;
    this.extent = space.size[number] ?? cellSize;
    this.wraps = space.wraps[number] ?? false;
  }

  /** Lays out cells of the full size, each cut into `parts`. */
  divide(parts: number): void {
    const { extent, cellSize } = this;
    const finite = extent < Infinity;
    this.cells = finite ? Math.min(Math.ceil(extent / cellSize), 1 << 28) * parts : Infinity;
    this.density = finite ? this.cells / extent : 1 / cellSize;
    this.end = this.cells | 0;
  }

  cellAt(point: Float64Array): number {
    return this.bounded(Math.floor((point[this.number] - this.origin) * this.density)) | 0;
  }

  /** Sets `first` and `span` around a ball, with `most` cells at most. Says whether they cross an edge that wraps. */
  frame(ball: Float64Array, most: number): boolean {
    const { cells, density, wraps } = this;
    const at = ball[this.number] - this.origin;
    const radius = ball[3];
    // The margin keeps an agent at exactly the radius from being lost to rounding.
    const reach = radius + 1e-15 * (radius + (wraps === true ? this.extent : Math.abs(at)));
    const low = Math.floor((at - reach) * density);
    const high = Math.floor((at + reach) * density);
    const crosses = wraps === true && (low < 0 || high >= cells);
    const first = crosses && low < 0 ? Math.max(0, low + cells) : this.bounded(low);
    const span = (crosses ? Math.min(high - low + 1, cells) : this.bounded(high) - first + 1) | 0;
    this.first = first | 0;
    this.span = span < most ? span : most;
    return crosses;
  }

  /** The cell `steps` further on. */
  after(cell: number, steps: number): number {
    const next = (cell + steps) | 0;
    return next === this.end ? 0 : next;
  }

  /** How many cells there are from one to the edge. */
  from(cell: number): number {
    return (this.end - cell) | 0;
  }

  private bounded(cell: number): number {
    const { cells } = this;
    return cell >= cells ? cells - 1 : cell < 0 && cells < Infinity ? 0 : cell;
  }
}
