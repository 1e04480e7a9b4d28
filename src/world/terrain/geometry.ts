import { fail, inRange } from '../../base/errors.js';
import { add, like, type Vec3, type Vector } from '../../base/vec.js';
import { checkPoint } from '../space/points.js';
import type { RayHit, Space } from '../space/space.js';
import type { PolygonSides } from './polygon-sides.js';
import { PieceIndex } from './piece-index.js';
import { SKIN, type Piece } from './piece.js';
import type { Shape } from './shapes.js';

/** The point of a shape's surface that is closest to the asker. */
export interface Surface extends RayHit {
  readonly shape: Shape;
  /** From the asker to `point`. It is below 0 when the asker is inside. */
  readonly distance: number;
}

const MAX_LEGS = 10_000;

const start: Vec3 = { x: 0.5, y: 0.5, z: 0.5 };
const step: Vec3 = { x: 0.5, y: 0.5, z: 0.5 };
const normal: Vec3 = { x: 0.5, y: 0.5, z: 0.5 };

/** The geometry of shapes that never change. `Obstacles` says what each question means. */
export class Geometry {
  readonly shapes: readonly Shape[];
  readonly #space: Space | undefined;
  readonly #index: PieceIndex;

  /** It has `shapes` and those of `base`, whose index it shares. */
  constructor(shapes: readonly Shape[], space: Space | undefined, base?: Geometry) {
    this.shapes = Object.freeze([...(base?.shapes ?? []), ...shapes]);
    this.#space = space;
    this.#index = new PieceIndex(shapes, space, base && base.#index);
  }

  raycast(from: Vector, to: Vector, radius = 0): RayHit | undefined {
    const x = to.x - from.x;
    const y = to.y - from.y;
    const z = (to.z ?? 0) - (from.z ?? 0);
    const length = Math.sqrt(x * x + y * y + z * z);
    if (!(length < Infinity)) checkPoint(add(from, to), 'Each end of a ray');
    if (!(radius >= 0)) inRange(radius, 'The radius of a ray', 0);
    const legs = this.#legs(x, y, z, length);
    // Legs overlap, so that rounding leaves no crack between them.
    const overlap = legs > 1 ? 1.0625 : 1;
    step.x = (x / legs) * overlap;
    step.y = (y / legs) * overlap;
    step.z = (z / legs) * overlap;
    for (let leg = 0; leg < legs; leg++) {
      const gone = leg / legs;
      this.#startAt(from.x + x * gone, from.y + y * gone, (from.z ?? 0) + z * gone);
      const time = leg === 0 && this.#buried() ? 0 : gone + (this.#sweep(radius) * overlap) / legs;
      if (time <= 1)
        return {
          point: like(from, from.x + x * time, from.y + y * time, (from.z ?? 0) + z * time),
          normal: like(from, normal.x, normal.y, normal.z),
          distance: length * time,
        };
    }
    return undefined;
  }

  near(point: Vector, radius: number): Surface[] {
    if (!(radius >= 0)) inRange(radius, 'A radius', 0);
    checkPoint(point, 'A place near obstacles');
    const { x, y, z } = this.#startAt(point.x, point.y, point.z ?? 0);
    const found: Surface[] = [];
    const note = ({ shape }: Piece | PolygonSides, distance: number): void => {
      const away = like(point, normal.x, normal.y, normal.z);
      found.push({ shape, point: add(point, away, -distance), normal: away, distance });
    };
    for (const outline of this.#index.enclosing(x, y)) note(outline, -depthIn(outline));
    for (const piece of this.#index.along(x, y, x, y, radius)) {
      const gap = piece.gap(x, y, z, normal);
      if (gap <= radius) note(piece, gap);
    }
    if (found.length < 2) return found;
    const seen = new Set<Shape>();
    return found
      .sort((a, b) => a.distance - b.distance)
      .filter(({ shape }) => !seen.has(shape) && seen.add(shape));
  }

  contains(point: Vector): boolean {
    return this.touches(point, SKIN);
  }

  /** Whether `near` would find anything. */
  touches(point: Vector, radius: number): boolean {
    checkPoint(point, 'A place near obstacles');
    const { x, y, z } = this.#startAt(point.x, point.y, point.z ?? 0);
    return (
      this.#index.along(x, y, x, y, radius).some((piece) => piece.gap(x, y, z, normal) <= radius) ||
      this.#index.enclosing(x, y).length > 0
    );
  }

  /** The walls, circles and sides of polygons that may meet a box, which is within half a world of the world. */
  piecesIn(left: number, bottom: number, right: number, top: number): readonly Piece[] {
    return this.#index.along(left, bottom, right, top, 0);
  }

  #startAt(x: number, y: number, z: number): Vec3 {
    const periods = this.#space?.periods;
    start.x = periods ? firstLap(x, periods[0]) : x;
    start.y = periods ? firstLap(y, periods[1]) : y;
    start.z = periods ? firstLap(z, periods[2]) : z;
    return start;
  }

  /** How many parts a ray is cast in: each meets few pieces, and stays among the repeated shapes. */
  #legs(x: number, y: number, z: number, length: number): number {
    const { stride, strides } = this.#index;
    const legs = length > stride ? Math.min(Math.ceil(length / stride), strides) : 1;
    if (!this.#space?.wrap) return legs;
    const [width, height, depth] = this.#space.periods;
    const laps = Math.max(Math.abs(x / width), Math.abs(y / height), Math.abs(depth && z / depth));
    if (laps * 4 > MAX_LEGS) fail(`A ray may go round the world ${MAX_LEGS / 4} times at most.`);
    return Math.max(legs, Math.floor(laps * 4) + 1);
  }

  /** Whether `start` is inside a polygon. It leaves the way out in `normal`. */
  #buried(): boolean {
    return this.#index.enclosing(start.x, start.y).some((outline) => depthIn(outline) > SKIN);
  }

  /** The fraction of `step` from `start` that is free. It leaves the hit's direction in `normal`. */
  #sweep(radius: number): number {
    const { x, y } = start;
    let first: Piece | undefined;
    let earliest = Infinity;
    for (const piece of this.#index.along(x, y, x + step.x, y + step.y, radius)) {
      const time = piece.sweep(start, step, radius, normal);
      if (time < earliest) {
        earliest = time;
        first = piece;
      }
    }
    return first ? first.sweep(start, step, radius, normal) : Infinity;
  }
}

const firstLap = (at: number, period: number): number =>
  period > 0 && period < Infinity ? at - period * Math.floor(at / period) : at;

/** How deep `start` lies in a polygon. It leaves the way out in `normal`. */
function depthIn(outline: PolygonSides): number {
  const depth = outline.nearestSide(start.x, start.y).gap(start.x, start.y, start.z, normal);
  if (depth > SKIN) {
    normal.x = 0 - normal.x;
    normal.y = 0 - normal.y;
  }
  return depth;
}
