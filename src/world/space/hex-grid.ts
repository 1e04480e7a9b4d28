import { fail } from '../../base/errors.js';
import { like, type Vector } from '../../base/vec.js';
import { inset, ROW_PITCH } from './hexagons.js';
import { Grid, type GridOptions } from './square-grid.js';
import { STRIDE, type NeighbourBuffer } from './neighbour-buffer.js';
import type { Place } from './space.js';

/**
 * Hexagons in rows, with each odd row set half a cell further along x. A position is a column and a
 * row. An offset is the true vector between two centres, so that it means the same from any cell.
 */
export class HexGrid extends Grid {
  constructor(options: GridOptions) {
    super(options);
    if (this.dimensions > 2) fail('A hexagonal grid is flat. Give it a size of 2 numbers.');
    if (this.wraps[1] && this.height % 2 === 1)
      fail(`To wrap along y, a hexagonal grid needs an even number of rows, not ${this.height}.`);
  }

  override offset<V extends Vector>(from: V, to: Vector): V {
    const x = this.shortest(to.x + inset(to.y) - from.x - inset(from.y), this.periods[0]);
    return like(from, x, this.shortest(to.y - from.y, this.periods[1]) * ROW_PITCH, 0);
  }

  override distance(from: Place, to: Place): number {
    const { x, y } = this.offset(from as Vector, to as Vector);
    return stepsIn(x, Math.round(y / ROW_PITCH));
  }

  /** Here `y` counts rows. */
  override squaredLength(x: number, y: number): number {
    return stepsIn(x, y) * stepsIn(x, y);
  }

  override measure(
    ball: Float64Array,
    cells: Float64Array,
    width: number,
    results: NeighbourBuffer,
  ): void {
    const { rows, offsets, size } = results;
    const { periods } = this;
    const fromX = ball[0] + inset(ball[1]);
    let kept = 0;
    for (let i = 0; i < size; i++) {
      const at = Math.imul((rows[kept] = rows[i]), width);
      const x = this.shortest(cells[at] + inset(cells[at + 1]) - fromX, periods[0]);
      const y = this.shortest(cells[at + 1] - ball[1], periods[1]);
      const steps = stepsIn(x, y);
      offsets[kept * STRIDE] = x;
      offsets[kept * STRIDE + 1] = y * ROW_PITCH;
      offsets[kept * STRIDE + 2] = 0;
      offsets[kept * STRIDE + 3] = steps * steps;
      if (steps <= ball[3]) kept++;
    }
    results.size = kept;
    results.measured = true;
  }

  override reach(from: Vector, offset: Vector): Vector {
    const point = this.parse(from, new Float64Array(3));
    this.shift(point, offset, 1);
    return like(from, point[0], point[1], point[2]);
  }

  /** Goes to the nearest centre. Of two in one row, it takes the one whose column the step names. */
  override shift(point: Float64Array, step: Vector, times: number): void {
    const column = point[0] + step.x * times;
    const x = column + inset(point[1]);
    const y = point[1] + (step.y * times) / ROW_PITCH;
    const columnIn = (row: number): number =>
      x - inset(row) > column ? Math.ceil(x - inset(row) - 0.5) : Math.round(x - inset(row));
    const miss = (row: number): number => {
      const across = columnIn(row) + inset(row) - x;
      return across * across + 0.75 * (row - y) * (row - y);
    };
    const below = Math.floor(y);
    const row = miss(below) <= miss(below + 1) ? below : below + 1;
    point[0] = columnIn(row) + 0;
    point[1] = row;
    point[2] += (step.z ?? 0) * times;
  }

  /** Along the row while that is nearest to straight, and else to the next row, on a side that is in the world. */
  protected override stepAlong({ x, y }: Vector, point: Float64Array): Vector {
    if (Math.abs(x) >= 2 * ROW_PITCH * Math.abs(y) - 1e-9) return { x: Math.sign(x), y: 0 };
    const straight = inset(point[1]) > 0 ? -0.5 : 0.5;
    return { x: x === 0 ? straight : Math.sign(x) / 2, y: Math.sign(y) * ROW_PITCH };
  }

  protected override hasStepIn({ x, y }: Vector): boolean {
    return x * x + y * y > 0.75;
  }

  protected override skew(y: number, dy: number): number {
    return inset(y + dy) - inset(y);
  }

  protected override across(radius: number, dy: number): number {
    return Math.floor(radius) - Math.abs(dy) / 2;
  }
}

/** Each step to another row also goes half a cell along x. */
const stepsIn = (x: number, rows: number): number =>
  Math.max(Math.abs(rows), Math.abs(x) + Math.abs(rows) / 2);
