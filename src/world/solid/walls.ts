import type { Space } from '../space/space.js';
import type { Obstacles } from '../terrain/obstacles.js';
import { Piece, piecesOf } from '../terrain/piece.js';
import type { Geometry } from '../terrain/geometry.js';

/** The cache has 2⁶ × 2⁶ entries, each for the last square that fell on it. */
const BITS = 6;
const MASK = (1 << BITS) - 1;
/** A square's side, in margins. */
const SIDE = 8;
const NONE: readonly Piece[] = [];

/** The walls near a point: the terrain's, and the edges of the space that do not wrap. */
export class Walls {
  private readonly edges: Piece[];
  /** The terrain's geometry, as it was when the cache was last emptied. */
  private shapes: Geometry | undefined = undefined;
  private margin = 0;
  private readonly squares = new Float64Array(2 << (2 * BITS));
  private readonly lists = new Array<readonly Piece[]>(1 << (2 * BITS)).fill(NONE);

  constructor(private readonly space: Space) {
    this.edges = edgesOf(space);
  }

  /** Every piece within `reach` of a point of the space, and some others. */
  near(point: Float64Array, reach: number): readonly Piece[] {
    const shapes = (this.space.terrain as Obstacles | undefined)?.geometry;
    if (shapes !== this.shapes || reach > this.margin || 2 * reach <= this.margin)
      this.reset(shapes, reach);
    const { squares } = this;
    const side = SIDE * this.margin;
    const column = Math.floor(point[0] / side);
    const line = Math.floor(point[1] / side);
    const entry = (column & MASK) | ((line & MASK) << BITS);
    if (squares[2 * entry] !== column || squares[2 * entry + 1] !== line) {
      squares[2 * entry] = column;
      squares[2 * entry + 1] = line;
      this.lists[entry] = this.search(
        (column + 0.5) * side,
        (line + 0.5) * side,
        side / 2 + this.margin,
      );
    }
    return this.lists[entry];
  }

  /** The margin is the next power of two, so the lists and their order follow from `reach` alone. */
  private reset(shapes: Geometry | undefined, reach: number): void {
    this.shapes = shapes;
    this.margin = 1;
    while (this.margin < reach) this.margin *= 2;
    while (this.margin >= 2 * reach) this.margin /= 2;
    this.squares.fill(NaN);
  }

  private search(x: number, y: number, half: number): readonly Piece[] {
    const normal = { x: 0.5, y: 0.5, z: 0.5 };
    const { periods } = this.space;
    const found = [...this.edges];
    // The terrain is asked about each lap of a wrapped space in turn, as about the first.
    for (const [left, right, shiftX] of laps(x - half, x + half, periods[0]))
      for (const [bottom, top, shiftY] of laps(y - half, y + half, periods[1]))
        for (const piece of this.shapes?.piecesIn(left, bottom, right, top) ?? NONE)
          found.push(shiftX || shiftY ? shifted(piece, shiftX, shiftY) : piece);
    const pieces = found.filter((piece) => piece.gap(x, y, 0, normal) <= half * Math.SQRT2);
    return pieces.length > 0 ? pieces : NONE;
  }
}

/** A span cut at the multiples of `period`. Each part is moved to the first lap, and says how far. */
function laps(low: number, high: number, period: number): [number, number, number][] {
  if (period === Infinity) return [[low, high, 0]];
  const first = Math.floor(low / period);
  return Array.from({ length: Math.floor(high / period) - first + 1 }, (_, lap) => {
    const shift = (first + lap) * period;
    return [Math.max(low - shift, 0), Math.min(high - shift, period), shift];
  });
}

const shifted = (piece: Piece, x: number, y: number): Piece =>
  new Piece(
    piece.shape,
    { x: piece.x, y: piece.y },
    { x: piece.endX, y: piece.endY },
    piece.radius,
    { x, y, z: 0 },
  );

/** Each runs past its corners, for an axis that wraps. */
function edgesOf({ left, bottom, width, height, wraps }: Space): Piece[] {
  if (width === Infinity) return [];
  const [right, top] = [left + width, bottom + height];
  const edge = (x0: number, y0: number, x1: number, y1: number): Piece[] =>
    piecesOf(
      { type: 'wall', from: { x: x0, y: y0 }, to: { x: x1, y: y1 }, thickness: 0 },
      { x: 0, y: 0, z: 0 },
    );
  return [
    ...(wraps[0] ? [] : [left, right].flatMap((x) => edge(x, bottom - height, x, top + height))),
    ...(wraps[1] ? [] : [bottom, top].flatMap((y) => edge(left - width, y, right + width, y))),
  ];
}
