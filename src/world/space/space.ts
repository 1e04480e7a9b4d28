import { fail, show } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import { add, length, type Vector } from '../../base/vec.js';
import type { Basemap } from './basemap.js';
import { CoordinateBox } from './coordinate-box.js';
import { checkExclusive, type SpaceOptions } from './options.js';
import { STRIDE, type NeighbourBuffer } from './neighbour-buffer.js';
import type { Place } from './points.js';
import type { Index, Positions } from './spatial-index.js';

export type { Place };

/** Where a ray meets an obstacle. */
export interface RayHit {
  /** Where the ray stops. */
  readonly point: Vector;
  /** The unit vector that points out of the obstacle there. */
  readonly normal: Vector;
  /** From the start of the ray to `point`. */
  readonly distance: number;
}

/** What blocks sight and movement. `obstacles()` makes one, and a host game can supply its own. */
export interface Terrain {
  /** The first hit on the straight line between two points. */
  raycast(from: Vector, to: Vector): RayHit | undefined;
  /** Waypoints that end at `to`, or `undefined` if there is no way. */
  route(from: Vector, to: Vector): readonly Vector[] | undefined;
  /** The same as `route`, one waypoint at a time, for a walker who needs only the first few. */
  waypoints?(from: Vector, to: Vector): Iterable<Vector> | undefined;
  /** Whether a point is inside an obstacle. Random places avoid such points. */
  contains?(point: Vector): boolean;
  /** Called by each space that is given this terrain, which then uses the result instead. */
  placedIn?(space: Space): Terrain;
  /** @internal What all the forms of one changeable terrain share: whether any run has changed it. */
  readonly identity?: { changed: boolean };
  /** @internal Whether `moveToward` remembers its routes through a continuous space, until `revision` or `digest` changes. */
  readonly keepsRoutes?: boolean;
  /** @internal */
  readonly revision?: number;
  /** @internal */
  readonly digest?: string;
  /** @internal The terrain as it stands in a snapshot with this state. */
  asOf?(state: Readonly<Record<string, unknown>>): Terrain;
}

/** The geometry of a world. Runs may share one, since each keeps its own changes to the terrain. */
export abstract class Space extends CoordinateBox {
  /** What sort of space it is. That of `customSpace()` is continuous. */
  abstract readonly type: 'continuous' | 'grid' | 'graph';
  /** Whether a place holds at most one agent, of all kinds or of some. */
  readonly exclusive: boolean;
  /** What blocks sight and movement, if anything does. */
  readonly terrain: Terrain | undefined;
  /** @internal */
  basemap: Basemap | undefined = undefined;
  /** @internal Whether `customSpace()` made it, so that code which assumes straight lines must refuse it. */
  readonly custom: boolean = false;
  private readonly exclusiveKinds: readonly string[] | undefined;
  /** The last that `asOf` made. */
  private view: Space | undefined = undefined;

  protected constructor(
    size: readonly number[],
    discrete: boolean,
    { origin, wrap, exclusive = false, terrain }: SpaceOptions & { terrain?: Terrain },
  ) {
    super(size, discrete, { origin, wrap });
    if (terrain !== undefined && typeof terrain?.raycast !== 'function')
      fail(
        `A terrain is made with obstacles(), or has a raycast and a route. It cannot be ${show(terrain)}.`,
      );
    this.exclusiveKinds = checkExclusive(exclusive);
    this.exclusive = this.exclusiveKinds?.length !== 0;
    this.terrain = terrain?.placedIn?.(this) ?? terrain;
  }

  /** @internal This space, with its terrain as it stands in a snapshot that has this state. */
  asOf(state: Readonly<Record<string, unknown>>): Space {
    const terrain = this.terrain?.asOf?.(state);
    if (!terrain) return this;
    if (this.view?.terrain === terrain) return this.view;
    const copy = Object.create(Object.getPrototypeOf(this) as object) as Space;
    return (this.view = Object.assign(copy, this, { terrain, view: undefined }));
  }

  /** The shortest vector from one point to another. */
  offset<V extends Vector>(from: V, to: Vector): V {
    const { periods } = this;
    const x = this.shortest(to.x - from.x, periods[0]);
    const y = this.shortest(to.y - from.y, periods[1]);
    if (from.z === undefined) return { x, y } as V;
    return { x, y, z: this.shortest((to.z ?? 0) - from.z, periods[2]) } as V;
  }

  /** @internal Where `offset × times` leads from a place, which may be beyond an edge. */
  reach(from: Vector, offset: Vector, times = 1): Vector {
    return add(from, offset, times);
  }

  /** @internal A random place within `radius` of `point`, which it overwrites. It draws from a cube until it hits the ball. */
  randomPointNear(point: Float64Array, radius: number, random: Random): Place {
    const draw = (): number => random.between(-1, 1);
    let step: Vector;
    do step = { x: draw(), y: draw(), z: this.dimensions > 2 ? draw() : 0 };
    while (length(step) > 1);
    this.shift(point, step, radius);
    this.fit(point);
    return this.placeAt(point[0], point[1], point[2]);
  }

  /** @internal Moves `point` by `step × times`, perhaps beyond an edge. */
  shift(point: Float64Array, step: Vector, times: number): void {
    point[0] += step.x * times;
    point[1] += step.y * times;
    point[2] += (step.z ?? 0) * times;
  }

  /** @internal Whether an agent of the kind with this name takes its cell for itself. */
  isExclusiveFor(kind: string): boolean {
    return this.exclusiveKinds?.includes(kind) ?? true;
  }

  /** The distance between two places: straight, or in steps on a grid, or in links on a graph. */
  distance(from: Place, to: Place): number {
    const { x, y, z = 0 } = this.offset(from as Vector, to as Vector);
    return Math.sqrt(this.squaredLength(x, y, z));
  }

  /** The places that lead from `from` to `to`, ending with `to`; `undefined` if there is no way. */
  route<P extends Place>(from: P, to: P): readonly P[] | undefined {
    if (!this.terrain) return [to];
    return this.terrain.route(from as Vector, to as Vector) as P[] | undefined;
  }

  /** @internal The length of an offset in this space's measure, squared. */
  squaredLength(x: number, y: number, z: number): number {
    return x * x + y * y + z * z;
  }

  /** @internal Gives each result its offset from the centre of `ball`, and drops those outside it. */
  measure(ball: Float64Array, cells: Float64Array, width: number, results: NeighbourBuffer): void {
    const { rows, offsets, size } = results;
    const fromX = ball[0];
    const fromY = ball[1];
    const limit = ball[3] * ball[3];
    let kept = 0;
    for (let i = 0; i < size; i++) {
      const row = rows[i];
      const at = Math.imul(row, width);
      let x = cells[at] - fromX;
      let y = cells[(at + 1) | 0] - fromY;
      let z = width > 2 ? cells[(at + 2) | 0] - ball[2] : 0;
      if (this.wrap) {
        x = this.shortest(x, this.periods[0]);
        y = this.shortest(y, this.periods[1]);
        z = this.shortest(z, this.periods[2]);
      }
      const squared = this.squaredLength(x, y, z);
      const to = Math.imul(kept, STRIDE);
      rows[kept] = row;
      offsets[to] = x;
      offsets[to | 1] = y;
      offsets[to | 2] = z;
      offsets[to | 3] = squared;
      if (squared <= limit) kept++;
    }
    results.size = kept;
    results.measured = true;
  }

  /** @internal The number of a flat grid's cell, if `place` plainly is one. Otherwise −1, and `read` must judge it. */
  plainCell(place: Place): number {
    if (!this.discrete || this.dimensions !== 2 || typeof place !== 'object' || place === null)
      return -1;
    const { x, y, z } = place;
    if (typeof x !== 'number' || typeof y !== 'number' || z !== undefined) return -1;
    const column = (x - this.left) | 0;
    const row = (y - this.bottom) | 0;
    const exact = column + this.left === x && row + this.bottom === y;
    const inside = column >= 0 && column < this.width && row >= 0 && row < this.height;
    return exact && inside ? row * this.width + column : -1;
  }

  /** @internal */
  abstract randomPlace(random: Random): Place;

  /** @internal Which index serves `radius`, or NaN if a scan of `count` agents is cheaper. */
  abstract indexKey(radius: number, count: number): number;

  /** @internal */
  abstract createIndex(positions: Positions, key: number): Index;
}
