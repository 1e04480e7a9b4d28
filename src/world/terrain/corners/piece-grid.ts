import type { Vec3 } from '../../../base/vec.js';
import { boxOf } from '../box-tree.js';
import { piecesOf, type Piece } from '../piece.js';
import type { Shape } from '../shapes.js';
import { MARGIN } from './corners.js';

const STILL: Vec3 = { x: 0, y: 0, z: 0 };
const normal: Vec3 = { x: 0.5, y: 0.5, z: 0.5 };

/** Flat shapes, listed in each square of a grid that they come within a clearance of. It tries a leg in a fraction of a ray's time. */
export class PieceGrid {
  readonly #pieces: Piece[];
  /** For each piece: its two ends, and how near a leg may come to the line between them. */
  readonly #lines: Float64Array;
  readonly #squares: (number[] | undefined)[];
  readonly #left: number;
  readonly #bottom: number;
  readonly #side: number;
  readonly #columns: number;
  readonly #rows: number;
  /** The first and the last column of the row that `#span` was last asked for. */
  #first = 0;
  #last = 0;

  constructor(
    shapes: readonly Shape[],
    private readonly clearance: number,
  ) {
    const pieces = (this.#pieces = shapes.flatMap((shape) => piecesOf(shape, STILL)));
    const [left, bottom, right, top] = pieces.length > 0 ? boxOf(pieces) : [0, 0, 0, 0];
    const [width, height] = [right - left, top - bottom];
    [this.#left, this.#bottom] = [left, bottom];
    this.#side = Math.max((width + height) / Math.sqrt(4 * pieces.length + 4), clearance, MARGIN);
    this.#columns = Math.floor(width / this.#side) + 1;
    this.#rows = Math.floor(height / this.#side) + 1;
    this.#squares = new Array<undefined>(this.#columns * this.#rows).fill(undefined);
    this.#lines = new Float64Array(5 * pieces.length);
    pieces.forEach(({ x, y, endX, endY, radius }, id) => {
      const reach = radius + clearance + MARGIN;
      this.#lines.set([x, y, endX, endY, reach], 5 * id);
      const last = this.#rowAt(Math.max(y, endY) + reach);
      for (let row = this.#rowAt(Math.min(y, endY) - reach); row <= last; row++) {
        this.#span(row, x, y, endX - x, endY - y, reach);
        for (let column = this.#first; column <= this.#last; column++)
          (this.#squares[row * this.#columns + column] ??= []).push(id);
      }
    });
  }

  /** Whether a ball as wide as the clearance, which starts in the open, meets anything on its way. */
  blocks(from: Vec3, way: Vec3): boolean {
    const lines = this.#lines;
    const { x, y } = from;
    const length = Math.sqrt(way.x * way.x + way.y * way.y);
    const [acrossX, acrossY] = [-way.y / length, way.x / length];
    const rise = way.y < 0 ? -1 : 1;
    const end = this.#rowAt(y + way.y) + rise;
    for (let row = this.#rowAt(y); row !== end; row += rise) {
      this.#span(row, x, y, way.x, way.y, MARGIN);
      for (let column = this.#first; column <= this.#last; column++) {
        const ids = this.#squares[row * this.#columns + column];
        if (ids === undefined) continue;
        for (let i = 0; i < ids.length; i++) {
          const at = 5 * ids[i];
          const a = (lines[at] - x) * acrossX + (lines[at + 1] - y) * acrossY;
          const b = (lines[at + 2] - x) * acrossX + (lines[at + 3] - y) * acrossY;
          const reach = lines[at + 4];
          if ((a > reach && b > reach) || (a < -reach && b < -reach)) continue;
          if (this.#pieces[ids[i]].sweep(from, way, this.clearance, normal) <= 1) return true;
        }
      }
    }
    return false;
  }

  /** Finds the squares of a row that are within `reach` of a line. The outermost squares go on for ever. */
  #span(row: number, x: number, y: number, across: number, up: number, reach: number): void {
    const floor = this.#bottom + row * this.#side - y;
    const enters = row > 0 ? (floor - reach) / up : -Infinity * up;
    const leaves = row < this.#rows - 1 ? (floor + this.#side + reach) / up : Infinity * up;
    const a = up === 0 ? x : x + across * Math.max(0, Math.min(1, enters));
    const b = up === 0 ? x + across : x + across * Math.max(0, Math.min(1, leaves));
    this.#first = this.#columnAt(Math.min(a, b) - reach);
    this.#last = this.#columnAt(Math.max(a, b) + reach);
  }

  #rowAt(y: number): number {
    return Math.max(0, Math.min(this.#rows - 1, (y - this.#bottom) / this.#side)) | 0;
  }

  #columnAt(x: number): number {
    return Math.max(0, Math.min(this.#columns - 1, (x - this.#left) / this.#side)) | 0;
  }
}
