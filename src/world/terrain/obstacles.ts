import { checkKeys, fail, inRange } from '../../base/errors.js';
import type { RayHit, Space, Terrain } from '../space/space.js';
import { add, like, type Vec3, type Vector } from '../../base/vec.js';
import { cellRouter } from './cell-routes.js';
import { cornerRouter } from './corner-routes.js';
import { PieceIndex } from './piece-index.js';
import { SKIN, type Piece } from './piece.js';
import type { Router } from './search.js';
import type { Surface } from './solids.js';
import { checkPoint, shapeOf, type Shape, type ShapeInput } from './shapes.js';

export interface ObstacleOptions {
  /** How far routes stay from every obstacle: about an agent's radius. The default is 0. */
  clearance?: number;
}

/**
 * Fixed shapes that block sight and routes.
 *
 * @example
 * const rocks = obstacles([{ centre: { x: 50, y: 50 }, radius: 8 }], { clearance: 1 });
 * continuous({ size: [100, 100], terrain: rocks });
 */
export function obstacles(shapes: readonly ShapeInput[], options: ObstacleOptions = {}): Obstacles {
  checkKeys(options, ['clearance'], 'obstacles()');
  if (!Array.isArray(shapes))
    fail('obstacles() takes a list of shapes, such as [{ centre: { x: 5, y: 5 }, radius: 2 }].');
  return new Obstacles(
    Object.freeze(shapes.map((shape: ShapeInput, i) => shapeOf(shape, `Obstacle ${i}`))),
    checkClearance(options.clearance ?? 0),
  );
}

const MAX_LEGS = 10_000;
const MAX_ROUTERS = 16;

const start: Vec3 = { x: 0.5, y: 0.5, z: 0.5 };
const step: Vec3 = { ...start };
const normal: Vec3 = { ...start };

/**
 * What `obstacles()` makes. The one at `space.terrain` knows that space's edges, wrapping and cells.
 * Across a seam, the points of hits and surfaces are given as the asker sees them, past the edge.
 */
export class Obstacles implements Terrain {
  readonly #space: Space | undefined;
  readonly #routers = new Map<number, Router>();
  #built: PieceIndex | undefined;

  /** @internal */
  constructor(
    readonly shapes: readonly Shape[],
    readonly clearance: number,
    space?: Space,
  ) {
    this.#space = space;
  }

  placedIn(space: Space): Obstacles {
    return new Obstacles(this.shapes, this.clearance, space);
  }

  /**
   * The first hit on the line between two points. From inside a shape, that is at distance 0.
   * With a `radius`, a ball rolls along the line, and `point` is where its centre stops.
   */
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

  /** The shapes within `radius` of a point, each with its closest point, the nearest first. */
  near(point: Vector, radius: number): Surface[] {
    if (!(radius >= 0)) inRange(radius, 'A radius', 0);
    checkPoint(point, 'A place near obstacles');
    const { x, y, z } = this.#startAt(point.x, point.y, point.z ?? 0);
    const found: Surface[] = [];
    const note = ({ shape }: Piece, distance: number): void => {
      const away = like(point, normal.x, normal.y, normal.z);
      found.push({ shape, point: add(point, away, -distance), normal: away, distance });
    };
    for (const sides of this.#index.enclosing(x, y)) note(sides[0], -depthIn(sides));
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

  /** Whether a point is in a shape or on its surface. */
  contains(point: Vector): boolean {
    return this.near(point, SKIN).length > 0;
  }

  /**
   * The shortest way round, as waypoints that end at `to`, or on a grid as each cell to step on.
   * It is `undefined` if there is no way. The ends may be nearer to a shape than `clearance`.
   */
  route(from: Vector, to: Vector, clearance = this.clearance): readonly Vector[] | undefined {
    let router = this.#routers.get(clearance);
    if (!router) {
      const space = this.#space;
      checkClearance(clearance);
      router = space?.discrete
        ? cellRouter(this, space, clearance)
        : cornerRouter(this, space, clearance);
      if (this.#routers.size === MAX_ROUTERS) this.#routers.clear();
      this.#routers.set(clearance, router);
    }
    return router(checkPoint(from, 'The start of a route'), checkPoint(to, 'The end of a route'));
  }

  /** The shapes, for a viewer or a file. `obstacles(shapes)` reads them back. */
  toJSON(): { shapes: readonly Shape[]; clearance: number } {
    return { shapes: this.shapes, clearance: this.clearance };
  }

  get #index(): PieceIndex {
    return (this.#built ??= new PieceIndex(this.shapes, this.#space));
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
    return this.#index.enclosing(start.x, start.y).some((sides) => depthIn(sides) > SKIN);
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
function depthIn(sides: Piece[]): number {
  const gap = (side: Piece): number => side.gap(start.x, start.y, start.z, normal);
  const depth = gap(sides.reduce((best, side) => (gap(side) < gap(best) ? side : best)));
  if (depth > SKIN) {
    normal.x = 0 - normal.x;
    normal.y = 0 - normal.y;
  }
  return depth;
}

const checkClearance = (clearance: number): number =>
  clearance === Infinity
    ? fail('The clearance must be finite.')
    : inRange(clearance, 'The clearance', 0);
