import type Flatbush from 'flatbush';
import { fail } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import { add, cross, scale, subtract, type Vec2 } from '../../base/vec.js';
import { doubleArea } from '../../world/terrain/shapes.js';
import { boxOf, indexOf, type BoundingBox } from './boxes.js';

/** A polygon with more sides than this gets an R-tree of them. */
const SCAN_UP_TO = 64;
const MAX_DRAWS = 1_000_000;

/** One polygon with its holes. */
export class MapPolygon {
  readonly box: BoundingBox;
  readonly area: number;
  /** Each with its lower end first, so that two polygons which share a side judge it alike. */
  readonly #sides: (readonly [Vec2, Vec2])[];
  readonly #index: Flatbush | undefined;

  constructor(readonly rings: readonly (readonly Vec2[])[]) {
    this.box = boxOf(rings[0]);
    this.area = rings.reduce(
      (sum, ring, i) => sum + ((i ? -1 : 1) * Math.abs(doubleArea(ring))) / 2,
      0,
    );
    this.#sides = rings.flatMap((ring) =>
      ring.map((a, i) => {
        const b = ring[(i + 1) % ring.length];
        return a.y < b.y ? ([a, b] as const) : ([b, a] as const);
      }),
    );
    if (this.#sides.length > SCAN_UP_TO) this.#index = indexOf(this.#sides, (side) => side);
  }

  /** The centroid times the area. */
  get moment(): Vec2 {
    const [[origin]] = this.rings;
    let sum = { x: 0, y: 0 };
    this.rings.forEach((ring, i) => {
      const sign = (i ? -1 : 1) * Math.sign(doubleArea(ring));
      ring.forEach((point, k) => {
        const [a, b] = [subtract(point, origin), subtract(ring[(k + 1) % ring.length], origin)];
        sum = add(sum, add(a, b), (sign * cross(a, b)) / 6);
      });
    });
    return add(sum, scale(origin, this.area));
  }

  /** By ray casting: the parity of the sides to the point's right. A point on a shared side is in just one of the two. */
  contains(x: number, y: number): boolean {
    const { box } = this;
    if (x < box[0] || y < box[1] || x > box[2] || y > box[3]) return false;
    const found = this.#index?.search(x, y, box[2], y);
    let inside = false;
    for (let i = 0; i < (found ?? this.#sides).length; i++) {
      const side = this.#sides[found ? found[i] : i];
      const low = side[0];
      const high = side[1];
      if (
        low.y <= y &&
        y < high.y &&
        x < low.x + ((y - low.y) * (high.x - low.x)) / (high.y - low.y)
      )
        inside = !inside;
    }
    return inside;
  }

  /** A uniform point of it, by rejection sampling in its box. */
  randomPlace(random: Random): Vec2 {
    const [left, bottom, right, top] = this.box;
    for (let tries = 0; tries < MAX_DRAWS; tries++) {
      const place = { x: random.between(left, right), y: random.between(bottom, top) };
      if (this.contains(place.x, place.y)) return place;
    }
    return fail('A region is too thin to draw a place in. Leave it out with { where }.');
  }
}
