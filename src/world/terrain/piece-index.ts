import { fail } from '../../base/errors.js';
import type { Space } from '../space/space.js';
import type { Vec3 } from '../../base/vec.js';
import { boxOf, BoxTree } from './box-tree.js';
import { PolygonSides } from './polygon-sides.js';
import { piecesOf, SKIN, type Piece } from './piece.js';
import type { Shape } from './shapes.js';

const MAX_LAPS = 16;

/**
 * Finds pieces by place. In a wrapping space each shape is repeated for half a world past every
 * edge, so a question asked from inside the world need not think about the seams.
 */
export class PieceIndex {
  /** A length of ray whose box holds few pieces, and how many of them span all the shapes. */
  readonly stride: number;
  readonly strides: number;
  readonly #pieces: BoxTree<Piece>;
  readonly #polygons: BoxTree<PolygonSides>;
  readonly #base: PieceIndex | undefined;

  /** It also finds the pieces of `base`, so that a door costs no new index of the walls. */
  constructor(shapes: readonly Shape[], space: Space | undefined, base?: PieceIndex) {
    this.#base = base;
    const copies = shapes.flatMap((shape) =>
      shifts(shape, space).map((shift) => piecesOf(shape, shift)),
    );
    const pieces = copies.flat();
    const [left, bottom, right, top] = boxOf(pieces);
    this.strides = Math.ceil(Math.sqrt(pieces.length) / 4) || 1;
    this.stride = Math.max(right - left, top - bottom, 1e-9) / this.strides;
    if (base && base.strides >= this.strides)
      ({ stride: this.stride, strides: this.strides } = base);
    this.#pieces = new BoxTree(pieces, (piece) => boxOf([piece]));
    this.#polygons = new BoxTree(
      copies
        .filter(([{ shape }]) => shape.type === 'polygon')
        .map((sides) => new PolygonSides(sides)),
      ({ box }) => box,
    );
  }

  /** The pieces that may come within `margin` of the line between two points. */
  along(x0: number, y0: number, x1: number, y1: number, margin: number): Piece[] {
    const own = this.#pieces.within(
      Math.min(x0, x1) - margin - SKIN,
      Math.min(y0, y1) - margin - SKIN,
      Math.max(x0, x1) + margin + SKIN,
      Math.max(y0, y1) + margin + SKIN,
    );
    return this.#base ? joined(this.#base.along(x0, y0, x1, y1, margin), own) : own;
  }

  /** The polygons that hold a point. */
  enclosing(x: number, y: number): PolygonSides[] {
    const found = this.#polygons.within(x, y, x, y);
    const own = found.length > 0 ? found.filter((outline) => outline.holds(x, y)) : found;
    return this.#base ? joined(this.#base.enclosing(x, y), own) : own;
  }
}

const joined = <T>(a: T[], b: T[]): T[] => (b.length > 0 ? a.concat(b) : a);

function shifts(shape: Shape, space: Space | undefined): Vec3[] {
  const still = { x: 0, y: 0, z: 0 };
  if (!space?.wrap) return [still];
  const pieces = piecesOf(shape, still);
  const [left, bottom, right, top] = boxOf(pieces);
  const { z, radius, round } = pieces[0];
  const depths = round && space.depth ? laps(z - radius, z + radius, space.periods[2]) : [0];
  return laps(left, right, space.periods[0]).flatMap((x) =>
    laps(bottom, top, space.periods[1]).flatMap((y) => depths.map((z) => ({ x, y, z }))),
  );
}

/** The multiples of `extent` that bring a span within half a world of the world. */
function laps(low: number, high: number, extent: number): number[] {
  if (extent === Infinity) return [0];
  const first = Math.ceil(-0.5 - high / extent);
  const length = Math.floor(1.5 - low / extent) - first + 1;
  if (length > MAX_LAPS)
    fail(`An obstacle ${high - low} across is too large for a space that wraps every ${extent}.`);
  return Array.from({ length }, (_, lap) => (first + lap) * extent);
}
