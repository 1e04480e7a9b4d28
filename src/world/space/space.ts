import { fail, show } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import { add, length, type Vector } from '../../base/vec.js';
import type { Basemap } from './basemap.js';
import { checkExclusive, originOf, wrapsOf, type SpaceOptions } from './options.js';
import { STRIDE, type NeighbourBuffer } from './neighbour-buffer.js';

/** Where an agent can be: a point or cell, or in a graph the number of a node. */
export type Place = Vector | number;

/** Where a ray meets an obstacle. `normal` has length 1 and points out of the obstacle. */
export interface RayHit {
  readonly point: Vector;
  readonly normal: Vector;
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

/** What an index reads of one population. */
export interface Positions {
  readonly rows: {
    readonly visible: number;
    readonly capacity: number;
    /** Whether agents may move while the index is in use. */
    readonly sequential: boolean;
    isVisible(row: number): boolean;
  };
  /** Whether no two of them can share a cell. */
  readonly exclusive: boolean;
  readonly column: { readonly seen: Float64Array; readonly width: number };
  /** Copies the position that others see to `point`. */
  read(row: number, point: Float64Array): Float64Array;
}

/**
 * Finds one population's agents near a place. It follows their moves within a stage. Points are
 * typed arrays, which keep their numbers unboxed. A `ball` is a point and then a radius.
 */
export interface Index {
  rebuild(): void;
  insert(row: number, point: Float64Array): void;
  remove(row: number): void;
  move(row: number, point: Float64Array): void;
  gather(ball: Float64Array, except: number, results: NeighbourBuffer): void;
  /** Reads what queries and moves from these rows are likely to read. The result has no meaning. */
  prefetch?(rows: Int32Array, size: number): number;
}

/** The geometry of a world. Runs may share one, since each keeps its own changes to the terrain. */
export abstract class Space {
  abstract readonly type: 'continuous' | 'grid' | 'graph';
  readonly dimensions: number;
  /** The extent along each axis. */
  readonly size: readonly number[];
  /** The least coordinate along each axis, unless the extent is infinite. */
  readonly origin: readonly number[];
  /** Whether each axis wraps. */
  readonly wraps: readonly boolean[];
  /** Whether any axis wraps. */
  readonly wrap: boolean;
  /** Whether a place holds at most one agent, of all kinds or of some. */
  readonly exclusive: boolean;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly terrain: Terrain | undefined;
  /** @internal */
  basemap: Basemap | undefined = undefined;
  /** @internal The origin's x, y and z. */
  readonly left: number;
  /** @internal */
  readonly bottom: number;
  /** @internal */
  readonly floor: number;
  /** @internal For x, y and z: the extent if the axis wraps, or else infinity. */
  readonly periods: Float64Array;
  private readonly exclusiveKinds: readonly string[] | undefined;
  /** The last that `asOf` made. */
  private view: Space | undefined = undefined;

  protected constructor(
    size: readonly number[],
    /** Whether places are cells or nodes. */
    readonly discrete: boolean,
    { origin, wrap = false, exclusive = false, terrain }: SpaceOptions & { terrain?: Terrain },
  ) {
    if (terrain !== undefined && typeof terrain?.raycast !== 'function')
      fail(
        `A terrain is made with obstacles(), or has a raycast and a route. It cannot be ${show(terrain)}.`,
      );
    this.size = Object.freeze([...size]);
    this.origin = originOf(origin, size, discrete);
    this.wraps = wrapsOf(wrap, size);
    this.wrap = this.wraps.includes(true);
    this.exclusiveKinds = checkExclusive(exclusive);
    this.exclusive = this.exclusiveKinds?.length !== 0;
    this.dimensions = size.length;
    [this.width, this.height = 1, this.depth = 0] = size;
    [this.left, this.bottom = 0, this.floor = 0] = this.origin;
    this.periods = Float64Array.from([this.width, this.height, this.depth], (extent, axis) =>
      (this.wraps[axis] ?? this.wrap) ? extent : Infinity,
    );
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

  /** @internal The difference of two coordinates, the short way round an axis with this period. */
  shortest(difference: number, period: number): number {
    if (Math.abs(difference) <= period / 2 || period === Infinity) return difference;
    return period === 0 ? 0 : difference - period * Math.round(difference / period);
  }

  /** @internal Brings `point` inside the world, by wrapping it or holding it at the edge. */
  fit(point: Float64Array): void {
    const { left, bottom } = this;
    const x = point[0];
    const y = point[1];
    const inside = x >= left && x < left + this.width && y >= bottom && y < bottom + this.height;
    const flat = point[2] === 0 && this.floor === 0;
    if (!inside || !flat || (this.discrete && (x !== (x | 0) || y !== (y | 0))))
      this.bringIn(point);
  }

  /** @internal A coordinate, brought inside the world along one axis. */
  fitAxis(value: number, axis: number): number {
    const low = this.origin[axis];
    const extent = this.size[axis];
    if ((value >= low && value < low + extent) || extent === Infinity) return value;
    if (!this.wraps[axis]) return value < low ? low : low + extent - +this.discrete;
    // Just below the origin, a sum may round to the far edge itself.
    const wrapped = low + ((((value - low) % extent) + extent) % extent);
    return wrapped < low + extent ? wrapped : low;
  }

  /** @internal Checks where a move leads, and writes it to `point`, wrapped or held at the edge. */
  readGoal(place: Place, point: Float64Array): Float64Array {
    this.fit(this.parse(place, point));
    return point;
  }

  /** @internal Checks `place`, and writes it to `point`. It may wrap, but cannot lie beyond an edge. */
  read(place: Place, point: Float64Array): Float64Array {
    if (!this.holds(this.parse(place, point))) this.refuseOutside(point);
    this.fit(point);
    return point;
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

  /** @internal Whether a point is in the world. A continuous one includes its far edges. */
  holds(point: Float64Array): boolean {
    if (this.width === Infinity || this.dimensions === 1) return true;
    return (
      this.spans(point[0], this.left, this.width, 0) &&
      this.spans(point[1], this.bottom, this.height, 1) &&
      (this.dimensions < 3 || this.spans(point[2], this.floor, this.depth, 2))
    );
  }

  /** @internal Writes the coordinates of `place` to `point`, as they are. */
  parse(place: Place, point: Float64Array): Float64Array {
    if (this.dimensions === 1) {
      if (typeof place !== 'number') misplaced(place, 'the number of a node');
      point[0] = place;
      point[1] = point[2] = 0;
    } else if (!readVector(place as Vector, point)) misplaced(place, 'a vector of finite numbers');
    return point;
  }

  /** @internal The place at a point's coordinates. */
  placeAt(x: number, y: number, z: number): Place {
    return this.dimensions === 2 ? { x, y } : this.dimensions === 3 ? { x, y, z } : x;
  }

  /** @internal */
  abstract randomPlace(random: Random): Place;

  /** @internal Which index serves `radius`, or NaN if a scan of `count` agents is cheaper. */
  abstract indexKey(radius: number, count: number): number;

  /** @internal */
  abstract createIndex(positions: Positions, key: number): Index;

  private spans(value: number, low: number, extent: number, axis: number): boolean {
    return (value >= low && value <= low + extent - +this.discrete) || this.wraps[axis];
  }

  private refuseOutside(point: Float64Array): never {
    const from = this.origin.some(Boolean) ? `(${this.origin.join(', ')})` : 0;
    return fail(
      `The place (${point.slice(0, this.dimensions).join(', ')}) lies outside the world, which is ` +
        `${this.size.join(' × ')} from ${from}. Shift, scale or clamp it, or give the space another size or origin.`,
    );
  }

  private bringIn(point: Float64Array): void {
    for (let axis = 0; axis < this.dimensions; axis++) {
      if (this.discrete && !Number.isInteger(point[axis])) offGrid(point[axis]);
      point[axis] = this.fitAxis(point[axis], axis);
    }
    if (this.dimensions < 3 && point[2] !== 0)
      fail(`A flat space has no z = ${point[2]}. Give the model a 3D space.`);
  }
}

/** Copies a vector into `point`, and says whether it is one, of finite numbers. */
export function readVector(vector: Vector | null | undefined, point: Float64Array): boolean {
  if (vector == null) return false;
  const { x, y, z = 0 } = vector;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return false;
  point[0] = x;
  point[1] = y;
  point[2] = z;
  return Number.isFinite(x + y + z);
}

function misplaced(place: Place | undefined, expected: string): never {
  const given = place && typeof place === 'object' ? `(${place.x}, ${place.y})` : show(place);
  return fail(`A "position" must be ${expected}, not ${given}.`);
}

function offGrid(value: number): never {
  return fail(`Cells have whole-number coordinates, not ${show(value)}. Round the position first.`);
}
