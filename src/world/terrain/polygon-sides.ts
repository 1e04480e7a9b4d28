import type { Vec3 } from '../../base/vec.js';
import { boxOf, BoxTree, type Box } from './box-tree.js';
import type { Piece } from './piece.js';
import type { Shape } from './shapes.js';

/** A polygon with more sides than this has an index of them. */
const FEW_SIDES = 32;

const unused: Vec3 = { x: 0.5, y: 0.5, z: 0.5 };

/** The sides of one polygon, and of its holes. */
export class PolygonSides {
  readonly shape: Shape;
  readonly box: Box;
  #tree: BoxTree<number> | undefined;

  constructor(private readonly sides: readonly Piece[]) {
    this.shape = sides[0].shape;
    this.box = boxOf(sides);
  }

  /** Counts the sides that a ray along x crosses, on its way to the nearer edge of the box. */
  holds(x: number, y: number): boolean {
    const [left, , right] = this.box;
    const onward = right - x <= x - left;
    let inside = false;
    for (const side of onward ? this.#sidesIn(x, y, right, y) : this.#sidesIn(left, y, x, y)) {
      const { x: x0, y: y0, endX, endY } = side;
      if (y0 > y !== endY > y && x < x0 + ((y - y0) * (endX - x0)) / (endY - y0) === onward)
        inside = !inside;
    }
    return inside;
  }

  /** Of equals, it is the first. */
  nearestSide(x: number, y: number): Piece {
    const gap = (side: Piece): number => side.gap(x, y, 0, unused);
    const [left, bottom, right, top] = this.box;
    for (let reach = (right - left + top - bottom) / this.sides.length; ; reach *= 2) {
      const sides = this.#sidesIn(x - reach, y - reach, x + reach, y + reach, true);
      if (sides.length === 0) continue;
      const nearest = sides.reduce((best, side) => (gap(side) < gap(best) ? side : best));
      if (gap(nearest) < reach || sides.length === this.sides.length) return nearest;
    }
  }

  /** At least the sides that meet a box. */
  #sidesIn(x0: number, y0: number, x1: number, y1: number, inOrder = false): readonly Piece[] {
    const { sides } = this;
    if (sides.length <= FEW_SIDES) return sides;
    this.#tree ??= new BoxTree([...sides.keys()], (i) => {
      const { x, y, endX, endY } = sides[i];
      return [Math.min(x, endX), Math.min(y, endY), Math.max(x, endX), Math.max(y, endY)];
    });
    const found = this.#tree.within(x0, y0, x1, y1);
    return (inOrder ? found.sort((a, b) => a - b) : found).map((i) => sides[i]);
  }
}
