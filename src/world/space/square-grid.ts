import type { Random } from '../../base/random.js';
import { add, type Vec3, type Vector } from '../../base/vec.js';
import { Discrete } from './discrete.js';
import type { SpaceOptions } from './options.js';
import type { Place, Space, Terrain } from './space.js';

export const NEIGHBOURHOODS = ['moore', 'von-neumann', 'euclidean', 'hexagonal'] as const;
export type Neighbourhood = (typeof NEIGHBOURHOODS)[number];

/** The options of `grid()`. */
export interface GridOptions extends SpaceOptions {
  /** `[columns, rows]` or `[columns, rows, levels]`. */
  size: readonly number[];
  /**
   * How far a diagonal is: one step (`moore`, the default), two (`von-neumann`), or √2
   * (`euclidean`), which makes a radius round. A `hexagonal` cell is one step from six others.
   */
  neighbourhood?: Neighbourhood;
  /** What blocks sight and movement. By default nothing does. */
  terrain?: Terrain;
}

/** A run of cells along x, by their offsets from some cell. */
interface CellRun {
  dy: number;
  dz: number;
  first: number;
  count: number;
}

/** A grid of squares or cubes. */
export class Grid extends Discrete {
  readonly type = 'grid';
  readonly neighbourhood: Neighbourhood;
  private readonly diagonals: boolean;
  private readonly round: boolean;
  /** The largest radius whose stencils are kept. */
  private readonly cachedRadius: number;
  /** For each radius, the steps around a cell, by how near the cell is to each edge. */
  private readonly stencils: (Int32Array | undefined)[][] = [];
  /** On a grid of squares: the steps around any cell that is far from the edges, for the last radius asked. */
  private interior: Int32Array = new Int32Array(0);
  private interiorRadius = -1;

  constructor(options: GridOptions) {
    super(options.size, options);
    this.neighbourhood = options.neighbourhood ?? 'moore';
    this.diagonals = this.neighbourhood === 'moore';
    this.round = this.neighbourhood === 'euclidean';
    this.cachedRadius = this.dimensions > 2 ? 4 : 12;
  }

  override squaredLength(x: number, y: number, z: number): number {
    const across = Math.abs(x);
    const down = Math.abs(y);
    // A round length is squared again, so that a radius of √3 reaches a cell at that distance.
    const steps = this.diagonals
      ? larger(larger(across, down), Math.abs(z))
      : this.round
        ? Math.sqrt(x * x + y * y + z * z)
        : across + down + Math.abs(z);
    return steps * steps;
  }

  /** @internal What each step from a cell in the row `y` adds to its coordinates. */
  steps(y: number): Vec3[] {
    return (this.dimensions > 2 ? [-1, 0, 1] : [0])
      .flatMap((z) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => ({ x, y, z }))))
      .filter((step) => this.squaredLength(step.x + this.skew(y, step.y), step.y, step.z) === 1);
  }

  /** Every cell on the way. */
  override route<P extends Place>(from: P, to: P): readonly P[] | undefined {
    if (this.terrain) return super.route(from, to);
    const point = this.parse(from, new Float64Array(3));
    let left = this.offset(from as Vector, to as Vector);
    const cells: P[] = [];
    do {
      const step = this.stepAlong(left, point);
      this.shift(point, step, 1);
      this.fit(point);
      cells.push(this.placeAt(point[0], point[1], point[2]) as P);
      left = add(left, step, -1);
    } while (this.hasStepIn(left));
    return cells;
  }

  indexKey(radius: number, count: number): number {
    return radius * radius * (this.dimensions > 2 ? radius : 1) > count + 4 ? NaN : 0;
  }

  around(point: Float64Array, radius: number): Int32Array {
    const x = (point[0] - this.left) | 0;
    const y = (point[1] - this.bottom) | 0;
    if (radius === this.interiorRadius && this.isInterior(x, y, radius)) return this.interior;
    const steps = this.lookUp(x, y, (point[2] - this.floor) | 0, radius);
    if (this.isInterior(x, y, radius) && isTiled(this)) {
      this.interior = steps;
      this.interiorRadius = radius;
    }
    return steps;
  }

  override randomStep(point: Float64Array, radius: number, random: Random): number {
    if (radius <= this.cachedRadius) return super.randomStep(point, radius, random);
    const [x, y, z] = [point[0] - this.left, point[1] - this.bottom, point[2] - this.floor];
    const lines = this.lines(x, y, z, radius);
    const others = lines.reduce((sum, { count }) => sum + count, 0) - 1;
    if (others === 0) return 0;
    let left = random.int(others);
    for (const line of lines) {
      if (line.dy === 0 && line.dz === 0 && left >= -line.first) left++;
      if (left < line.count)
        return this.toLine(y, z, line) + wrapped(x, line.first + left, this.width);
      left -= line.count;
    }
    return 0;
  }

  /** The first step of a way that has this offset, from `point`. */
  protected stepAlong(offset: Vector, point: Float64Array): Vector;
  protected stepAlong({ x, y, z = 0 }: Vector): Vector {
    if (this.diagonals) return { x: Math.sign(x), y: Math.sign(y), z: Math.sign(z) };
    const most = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    if (Math.abs(x) === most) return { x: Math.sign(x), y: 0 };
    return Math.abs(y) === most ? { x: 0, y: Math.sign(y) } : { x: 0, y: 0, z: Math.sign(z) };
  }

  protected hasStepIn({ x, y, z = 0 }: Vector): boolean {
    return Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) >= 1;
  }

  /** How far along x the row `dy` rows past `y` is set off from that one. */
  protected skew(y: number, dy: number): number;
  protected skew(): number {
    return 0;
  }

  /** How far a radius reaches along x in the line at an offset. It is below 0 if it misses the line. */
  protected across(radius: number, dy: number, dz: number): number {
    const reach = Math.floor(radius);
    if (this.diagonals) return reach;
    if (!this.round) return reach - Math.abs(dy) - Math.abs(dz);
    let dx = Math.floor(Math.sqrt(Math.max(0, radius * radius - dy * dy - dz * dz))) + 1;
    while (dx >= 0 && Math.sqrt(dx * dx + dy * dy + dz * dz) > radius) dx--;
    return dx;
  }

  private isInterior(x: number, y: number, radius: number): boolean {
    return x >= radius && y >= radius && x + radius < this.width && y + radius < this.height;
  }

  private lookUp(x: number, y: number, z: number, radius: number): Int32Array {
    if (radius > this.cachedRadius) return this.stencil(x, y, z, radius);
    const reach = radius | 0;
    const side = 2 * reach + 1;
    const level =
      this.dimensions > 2 ? zone(z, this.depth, reach) : +(this.skew(y + this.bottom, 1) < 0);
    const key = (level * side + zone(y, this.height, reach)) * side + zone(x, this.width, reach);
    const stencils = (this.stencils[this.round ? squaresIn(radius) : reach] ??= Array<undefined>(
      side * side * (this.dimensions > 2 ? side : 2),
    ));
    return (stencils[key] ??= this.stencil(x, y, z, radius));
  }

  private stencil(x: number, y: number, z: number, radius: number): Int32Array {
    const lines = this.lines(x, y, z, radius);
    const steps = new Int32Array(lines.reduce((sum, { count }) => sum + count, 0) - 1);
    let size = 0;
    for (const line of lines) {
      const start = this.toLine(y, z, line);
      for (let dx = line.first; dx < line.first + line.count; dx++)
        if (dx !== 0 || start !== 0) steps[size++] = start + wrapped(x, dx, this.width);
    }
    return steps;
  }

  /** The distinct cells within `radius` of a cell, itself included. The coordinates count from the origin. */
  private lines(x: number, y: number, z: number, given: number): CellRun[] {
    const radius = Math.min(given, this.width + this.height + this.depth);
    const reach = Math.floor(radius);
    const [front, levels] = this.dimensions > 2 ? this.span(2, z, reach, reach) : [0, 1];
    const [lowest, rows] = this.span(1, y, reach, reach);
    const lines: CellRun[] = [];
    for (let dz = front; dz < front + levels; dz++)
      for (let dy = lowest; dy < lowest + rows; dy++) {
        const across = this.across(radius, dy, dz);
        if (across < 0) continue;
        const skew = this.skew(y + this.bottom, dy);
        const [first, count] = this.span(0, x, across + skew, across - skew);
        lines.push({ dy, dz, first, count });
      }
    return lines;
  }

  /** The offsets along an axis from `behind` to `ahead` that lead to distinct cells. */
  private span(
    axis: number,
    at: number,
    behind: number,
    ahead: number,
  ): [first: number, count: number] {
    const extent = this.size[axis];
    if (this.wraps[axis])
      return behind + ahead < extent
        ? [-behind, behind + 1 + ahead]
        : [-((extent - 1) >> 1), extent];
    const back = Math.min(behind, at);
    return [-back, back + 1 + Math.min(ahead, extent - 1 - at)];
  }

  /** What to add to a cell's number to reach a line. */
  private toLine(y: number, z: number, { dy, dz }: CellRun): number {
    return (wrapped(z, dz, this.depth) * this.height + wrapped(y, dy, this.height)) * this.width;
  }
}

/** Whether squares of any size can cover a space: it is no hexagonal or 3D grid. */
export const isTiled = (space: Space): boolean =>
  space.type !== 'grid' ||
  (space.dimensions === 2 && (space as Grid).neighbourhood !== 'hexagonal');

/** The larger of two numbers, found with no branch. */
const larger = (a: number, b: number): number => (a + b + Math.abs(a - b)) / 2;

const wrapped = (at: number, by: number, extent: number): number =>
  at + by < 0 ? by + extent : at + by >= extent ? by - extent : by;

/** Numbers the coordinates near each edge, and gives all those between them one number. */
function zone(at: number, extent: number, reach: number): number {
  return at < reach ? at : at >= extent - reach ? at - extent + 2 * reach + 1 : reach;
}

/** The largest whole number whose root is within `radius`. */
function squaresIn(radius: number): number {
  const squares = Math.round(radius * radius);
  return Math.sqrt(squares) > radius ? squares - 1 : squares;
}
