import Flatbush from 'flatbush';
import { fail } from '../../base/errors.js';
import type { Space } from '../space/space.js';
import type { Vec3 } from '../../base/vec.js';
import { piecesOf, SKIN, type Piece } from './piece.js';
import type { Shape } from './shapes.js';

type Box = [left: number, bottom: number, right: number, top: number];

const MAX_LAPS = 16;
const NONE: never[] = [];

/**
 * Finds pieces by place. In a wrapping space each shape is repeated for half a world past every
 * edge, so a question asked from inside the world need not think about the seams.
 */
export class PieceIndex {
  /** A length of ray whose box holds few pieces, and how many of them span all the shapes. */
  readonly stride: number;
  readonly strides: number;
  readonly #pieces: Tree<Piece>;
  readonly #polygons: Tree<Piece[]>;

  constructor(shapes: readonly Shape[], space: Space | undefined) {
    const copies = shapes.flatMap((shape) =>
      shifts(shape, space).map((shift) => piecesOf(shape, shift)),
    );
    const pieces = copies.flat();
    const [left, bottom, right, top] = boxOf(pieces);
    this.strides = Math.ceil(Math.sqrt(pieces.length) / 4) || 1;
    this.stride = Math.max(right - left, top - bottom, 1e-9) / this.strides;
    this.#pieces = new Tree(pieces, (piece) => boxOf([piece]));
    this.#polygons = new Tree(
      copies.filter(([{ shape }]) => shape.type === 'polygon'),
      boxOf,
    );
  }

  /** The pieces that may come within `margin` of the line between two points. */
  along(x0: number, y0: number, x1: number, y1: number, margin: number): Piece[] {
    return this.#pieces.within(
      Math.min(x0, x1) - margin - SKIN,
      Math.min(y0, y1) - margin - SKIN,
      Math.max(x0, x1) + margin + SKIN,
      Math.max(y0, y1) + margin + SKIN,
    );
  }

  /** The sides of each polygon that holds a point. */
  enclosing(x: number, y: number): Piece[][] {
    const candidates = this.#polygons.within(x, y, x, y);
    return candidates.length > 0 ? candidates.filter((sides) => holds(sides, x, y)) : candidates;
  }
}

class Tree<T> {
  readonly #boxes: Flatbush | undefined;

  constructor(
    private readonly items: T[],
    box: (item: T) => Box,
  ) {
    if (items.length === 0) return;
    this.#boxes = new Flatbush(items.length, 8);
    for (const item of items) this.#boxes.add(...box(item));
    this.#boxes.finish();
  }

  within(left: number, bottom: number, right: number, top: number): T[] {
    if (!this.#boxes) return NONE;
    const found: unknown[] = this.#boxes.search(left, bottom, right, top);
    for (let i = 0; i < found.length; i++) found[i] = this.items[found[i] as number];
    return found as T[];
  }
}

function holds(sides: Piece[], x: number, y: number): boolean {
  let inside = false;
  for (const { x: x0, y: y0, endX, endY } of sides)
    if (y0 > y !== endY > y && x < x0 + ((y - y0) * (endX - x0)) / (endY - y0)) inside = !inside;
  return inside;
}

function boxOf(pieces: Piece[]): Box {
  const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, alongX, alongY, length, radius } of pieces) {
    box[0] = Math.min(box[0], x - radius, x + alongX * length - radius);
    box[1] = Math.min(box[1], y - radius, y + alongY * length - radius);
    box[2] = Math.max(box[2], x + radius, x + alongX * length + radius);
    box[3] = Math.max(box[3], y + radius, y + alongY * length + radius);
  }
  return box;
}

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
