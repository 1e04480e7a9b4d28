import type { Frontier } from '../../../base/frontier.js';
import { clamp } from '../../../base/math.js';
import { add, dot, type Vec3, type Vector } from '../../../base/vec.js';
import type { Grid } from '../../space/square-grid.js';
import { SKIN } from '../piece.js';
import type { Geometry } from '../geometry.js';

/**
 * The cost of a straight step. Costs are whole numbers, so that equal routes are exactly equal
 * however their sums were made. 665857 ÷ 470832 is √2 to twelve places.
 */
const STRAIGHT = 470832;
const KNOWN = 1 << 26;

export interface CellGraphOptions {
  diagonal: number;
  /** For each cell of one level of the grid, what it costs to enter. A wall's is infinite. */
  costs?: Float64Array;
  /** Shapes that steps must stay `clearance` from. */
  geometry?: Geometry;
  clearance?: number;
  /** Where a cell lies among the shapes, and how far apart two are. By default a cell is its own place. */
  frame?: { readonly cellSize: number; centreOf(place: Vector): Vector };
}

/** A grid's cells, and the steps between them. Steps are numbered with the diagonal ones first. */
export class CellGraph {
  readonly directions: number;
  /** The cost of a step in each direction, into a cell that costs 1. */
  readonly lengths: Float64Array;
  readonly opposites: Int32Array;
  /** The steps from an even row and from an odd one, which differ among hexagons. */
  readonly steps: readonly (readonly Vec3[])[];
  readonly costs: Float64Array | undefined;
  /** The least cost of any cell, and whether all but walls have it. */
  readonly cheapest: number = 1;
  readonly uniform: boolean = true;
  readonly geometry: Geometry | undefined;
  readonly #clearance: number;
  readonly #frame: CellGraphOptions['frame'];
  readonly #hexagonal: boolean;
  readonly #plane: number;
  /** What each step adds to the number of a cell that is not on an edge: from an even row, then an odd. */
  readonly #shifts: Int32Array;
  /** The least cost of a step along one axis, two and three. */
  readonly #least: number[];
  /** For each cell that a search has reached, a bit for each step that is open. */
  readonly #exits: Int32Array;

  constructor(
    readonly grid: Grid,
    /** Working memory, which the graphs of one grid share. */
    readonly frontier: Frontier,
    { diagonal, costs, geometry, clearance = 0, frame }: CellGraphOptions,
  ) {
    this.costs = costs;
    this.geometry = geometry;
    this.#clearance = clearance;
    this.#frame = frame;
    this.#hexagonal = grid.neighbourhood === 'hexagonal';
    this.#plane = grid.width * grid.height;
    this.#exits = new Int32Array(grid.cells);
    if (costs) [this.cheapest, this.uniform] = rangeOf(costs);
    const given = [grid.steps(0), grid.steps(1)];
    const axes = given[0].map((step) => (this.#hexagonal ? 1 : dot(step, step)));
    const order = [...axes.keys()].sort((a, b) => axes[b] - axes[a]);
    const byAxes = lengthsOf(diagonal);
    this.directions = order.length;
    this.steps = given.map((steps) => order.map((i) => steps[i]));
    this.lengths = Float64Array.from(order, (i) => byAxes[axes[i] - 1]);
    this.opposites = Int32Array.from(order, (i) => order.indexOf(order.length - 1 - i));
    this.#shifts = Int32Array.from(this.steps.flat(), (step) => this.#shiftOf(step));
    this.#least = byAxes.map((length, i) =>
      grid.neighbourhood === 'moore' ? this.#scaled(length) : (i + 1) * this.#scaled(STRAIGHT),
    );
  }

  /** The cell one step away, or −1 past an edge. */
  neighbour(cell: number, direction: number): number {
    const { width, height, depth, wraps, bottom } = this.grid;
    const line = (cell / width) | 0;
    const column = cell - line * width;
    const odd = (line + bottom) & 1;
    if (depth === 0 && column > 0 && column < width - 1 && line > 0 && line < height - 1)
      return cell + this.#shifts[odd * this.directions + direction];
    const step = this.steps[odd][direction];
    const x = moved(column, step.x, width, wraps[0]);
    const y = moved(line % height, step.y, height, wraps[1]);
    const z = depth && moved((line / height) | 0, step.z, depth, wraps[2]);
    return (x | y | z) < 0 ? -1 : (z * height + y) * width + x;
  }

  /** A bit for each direction in which a step from a cell is open. */
  exits(cell: number): number {
    return (this.#exits[cell] ||= this.#findExits(cell));
  }

  /** Whether a step is open on the way to `goal`, which may be nearer to a shape than the clearance. */
  leads(cell: number, direction: number, next: number, goal: number): boolean {
    if (this.exits(cell) & (1 << direction)) return true;
    if (next !== goal || this.#clearance === 0 || !this.geometry) return false;
    const end = this.#pointOf(goal);
    const back = add(end, this.#stepFrom(cell, direction), -(this.#frame?.cellSize ?? 1));
    return this.#passes(cell, direction, next) && !this.geometry.raycast(end, back);
  }

  /** What a step costs, given the cell that it enters. */
  cost(direction: number, entered: number): number {
    const length = this.lengths[direction];
    return this.costs ? Math.round(length * this.#costOf(entered)) : length;
  }

  isBlocked(cell: number): boolean {
    return (
      this.#costOf(cell) === Infinity || (this.geometry?.contains(this.#pointOf(cell)) ?? false)
    );
  }

  /** What the way between two cells would cost on the cheapest open ground. */
  estimate(from: number, to: number): number {
    const { grid } = this;
    const least = this.#least;
    if (this.#hexagonal) return grid.distance(grid.placeOf(from), grid.placeOf(to)) * least[0];
    const { width, height, depth, periods } = grid;
    const fromLine = (from / width) | 0;
    const toLine = (to / width) | 0;
    const x = apart(from - fromLine * width, to - toLine * width, periods[0]);
    if (depth === 0) {
      const y = apart(fromLine, toLine, periods[1]);
      return Math.abs(x - y) * least[0] + Math.min(x, y) * least[1];
    }
    const y = apart(fromLine % height, toLine % height, periods[1]);
    const z = apart((fromLine / height) | 0, (toLine / height) | 0, periods[2]);
    const [most, fewest] = [Math.max(x, y, z), Math.min(x, y, z)];
    const middle = x + y + z - most - fewest;
    return (most - middle) * least[0] + (middle - fewest) * least[1] + fewest * least[2];
  }

  #findExits(cell: number): number {
    const { geometry } = this;
    const clearance = this.#clearance;
    const size = this.#frame?.cellSize ?? 1;
    const from = geometry && this.#pointOf(cell);
    const crowded = from && geometry.near(from, clearance + 1.75 * size).length > 0;
    const buried = crowded && geometry.contains(from);
    let bits = KNOWN;
    for (let direction = 0; direction < this.directions; direction++) {
      const next = this.neighbour(cell, direction);
      if (next < 0 || !this.#passes(cell, direction, next)) continue;
      if (crowded) {
        const to = add(from, this.#stepFrom(cell, direction), size);
        if (geometry.contains(to)) continue;
        if (!buried && geometry.raycast(from, to, Math.max(0, clearance - 2 * SKIN))) continue;
      }
      bits |= 1 << direction;
    }
    return bits;
  }

  /** Whether a step enters no wall, and cuts the corner of none. */
  #passes(cell: number, direction: number, next: number): boolean {
    if (!this.costs) return true;
    if (this.#costOf(next) === Infinity) return false;
    const { x, y } = this.steps[0][direction];
    if (x === 0 || y === 0 || this.#hexagonal) return true;
    const { width } = this.grid;
    const across = (next % width) - (cell % width);
    return this.#costOf(cell + across) + this.#costOf(next - across) < Infinity;
  }

  #costOf(cell: number): number {
    return this.costs ? this.costs[cell < this.#plane ? cell : cell % this.#plane] : 1;
  }

  #pointOf(cell: number): Vector {
    const place = this.grid.placeOf(cell) as Vector;
    return this.#frame?.centreOf(place) ?? place;
  }

  #stepFrom(cell: number, direction: number): Vec3 {
    return this.steps[(((cell / this.grid.width) | 0) + this.grid.bottom) & 1][direction];
  }

  #shiftOf({ x, y, z }: Vec3): number {
    return z * this.#plane + y * this.grid.width + x;
  }

  #scaled(length: number): number {
    return Math.round(length * this.cheapest);
  }
}

/** A diagonal is never quite one step or two, so of equal routes the one that looks shortest wins. */
function lengthsOf(diagonal: number): number[] {
  const extra = clamp(Math.round(STRAIGHT * (diagonal - 1)), 1, STRAIGHT - 1);
  const further = Math.min(
    extra,
    Math.floor((extra * (Math.sqrt(3) - Math.SQRT2)) / (Math.SQRT2 - 1)),
  );
  return [STRAIGHT, STRAIGHT + extra, STRAIGHT + extra + further];
}

function rangeOf(costs: Float64Array): [least: number, uniform: boolean] {
  let [least, most] = [Infinity, 0];
  for (let cell = 0; cell < costs.length; cell++) {
    const cost = costs[cell];
    if (cost < least) least = cost;
    if (cost > most && cost < Infinity) most = cost;
  }
  return most > 0 ? [least, least === most] : [1, true];
}

function moved(at: number, by: number, extent: number, wraps: boolean): number {
  const to = at + by;
  return to >= 0 && to < extent ? to : wraps ? (to + extent) % extent : -1;
}

function apart(a: number, b: number, period: number): number {
  const gap = Math.abs(a - b);
  return Math.min(gap, period - gap);
}
