import { fail, show } from '../../base/errors.js';
import { callable, checkOptions } from '../../base/options.js';
import { Random } from '../../base/random.js';
import { length, type Vec2, type Vector } from '../../base/vec.js';
import { BucketIndex } from './bucket-index.js';
import { Continuous } from './continuous.js';
import { STRIDE, type NeighbourBuffer } from './neighbour-buffer.js';
import { checkSize, type SpaceOptions } from './options.js';
import { readVector, type Place } from './points.js';
import type { Space } from './space.js';
import type { Index, Positions } from './spatial-index.js';

/**
 * The geometry of a space of your own, whose places are the vectors `V`. Each function must depend on its
 * arguments alone, and leave them unchanged.
 */
export interface CustomSpaceOptions<V extends Vector = Vec2> extends Pick<
  SpaceOptions,
  'origin' | 'wrap'
> {
  /** The extents of a box that holds every place: `[width, height]` or `[width, height, depth]`. */
  size: readonly number[];
  /** How far it is from one place to another. Every radius is in this measure. */
  distance: (from: V, to: V) => number;
  /** The step that `move` takes from one place to another. By default it is their difference, across any edge that wraps. */
  offset?: (from: V, to: V) => V;
  /** Where a step leads from a place. By default it is their sum. */
  move?: (from: V, step: V) => V;
  /** The place that stands for any point, such as the nearest one. By default every point of the box is a place. */
  fit?: (point: V) => V;
  /** A point drawn so that, after `fit`, all places are equally likely. By default it is any point of the box. It is needed with `fit`. */
  randomPlace?: (random: Random) => V;
  /**
   * The longest straight line between two places that are within `radius`. With it, queries use the
   * index of a built-in space. Without it, each one measures every agent of the kind.
   */
  straightLine?: (radius: number) => number;
}

/**
 * A continuous space with a geometry of your own, such as the surface of a sphere.
 *
 * @example
 * const streets = customSpace({
 *   size: [100, 100],
 *   distance: (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y),
 *   straightLine: (radius) => radius,
 * });
 */
export function customSpace<V extends Vector = Vec2>(options: CustomSpaceOptions<V>): Space {
  checkOptions(options, 'customSpace()', {
    size: undefined,
    origin: undefined,
    wrap: undefined,
    distance: undefined,
    offset: callable,
    move: callable,
    fit: callable,
    randomPlace: callable,
    straightLine: callable,
  });
  checkSize(options.size, 'customSpace()');
  callable(options.distance, '"distance" of customSpace()');
  if (options.fit && !options.randomPlace)
    fail(
      'customSpace() needs randomPlace beside fit, since only you know how its places are spread.',
    );
  return new CustomSpace({ ...options } as unknown as CustomSpaceOptions<Vector>);
}

/** A share of the box's largest extent. A difference below it is rounding. */
const ROUNDING = 1e-12;
/** What an index adds to its radius, and the box to its edges, as the same share. */
const MARGIN = 1e-9;
/** How many random places `straightLine` is tried on, in all pairs. */
const SAMPLES = 32;
const MAX_DRAWS = 1000;

class CustomSpace extends Continuous {
  override readonly custom = true;
  private readonly scale: number;
  private readonly scratch = new Float64Array(3);

  constructor(private readonly geometry: CustomSpaceOptions<Vector>) {
    super(geometry.size, geometry);
    this.scale = Math.max(...this.size);
    if (geometry.straightLine) this.checkStraightLine();
  }

  override distance(from: Place, to: Place): number {
    return this.between(this.vectorOf(from), this.vectorOf(to));
  }

  override offset<V extends Vector>(from: V, to: Vector): V {
    return this.vectorAt(this.offsetBetween(this.vectorOf(from), this.vectorOf(to))) as V;
  }

  override reach(from: Vector, offset: Vector, times = 1): Vector {
    const point = this.parse(from, new Float64Array(3));
    this.shift(point, offset, times);
    return this.vectorAt(point);
  }

  override shift(point: Float64Array, step: Vector, times: number): void {
    const { move } = this.geometry;
    const { x, y, z = 0 } = step;
    // A step that the space cannot take is added as it is, and the caller refuses the result.
    if (!move || !Number.isFinite((x + y + z) * times) || (z !== 0 && this.dimensions < 3))
      return super.shift(point, step, times);
    const scaled = this.placeAt(x * times, y * times, z * times) as Vector;
    this.returned('move', move(this.vectorAt(point), scaled), point);
  }

  /** A place that is already in the space keeps its last digits, so asking from an agent's place is asking from the agent. */
  override fit(point: Float64Array): void {
    const { fit } = this.geometry;
    if (fit && (this.dimensions > 2 || point[2] === 0)) {
      const fitted = this.returned('fit', fit(this.vectorAt(point)), this.scratch);
      const slack = ROUNDING * this.scale;
      if (fitted.some((value, axis) => Math.abs(value - point[axis]) > slack)) {
        if (!this.holds(fitted))
          fail(
            `"fit" of customSpace() gave (${this.coordinates(fitted)}), which is outside its box. Enlarge its size, or move its origin.`,
          );
        for (let axis = 0; axis < 3; axis++) point[axis] = fitted[axis];
      }
    }
    super.fit(point);
  }

  override holds(point: Float64Array): boolean {
    const margin = MARGIN * this.scale;
    return this.origin.every(
      (low, axis) =>
        this.wraps[axis] ||
        (point[axis] >= low - margin && point[axis] <= low + this.size[axis] + margin),
    );
  }

  override randomPlace(random: Random): Place {
    const { randomPlace } = this.geometry;
    if (!randomPlace) return super.randomPlace(random);
    const point = this.returned('randomPlace', randomPlace(random), new Float64Array(3));
    if (!this.geometry.fit) return this.vectorAt(this.read(this.vectorAt(point), point));
    this.fit(point);
    return this.vectorAt(point);
  }

  /** Rejection sampling: a random step of at most `radius` that also ends within it. */
  override randomPointNear(point: Float64Array, radius: number, random: Random): Place {
    const from = this.vectorAt(point);
    for (let draw = 0; draw < MAX_DRAWS; draw++) {
      const to = super.randomPointNear(this.parse(from, point), radius, random) as Vector;
      if (this.between(from, to) <= radius) return to;
    }
    return from;
  }

  override measure(
    ball: Float64Array,
    cells: Float64Array,
    width: number,
    results: NeighbourBuffer,
  ): void {
    const { rows, offsets, size } = results;
    const from = this.vectorAt(ball);
    let kept = 0;
    for (let i = 0; i < size; i++) {
      const at = rows[i] * width;
      const to = this.placeAt(cells[at], cells[at + 1], width > 2 ? cells[at + 2] : 0) as Vector;
      const distance = this.between(from, to);
      if (distance > ball[3]) continue;
      const offset = this.offsetBetween(from, to);
      for (let axis = 0; axis < 3; axis++) offsets[kept * STRIDE + axis] = offset[axis];
      offsets[kept * STRIDE + 3] = distance * distance;
      rows[kept++] = rows[i];
    }
    results.size = kept;
    results.measured = true;
  }

  override indexKey(radius: number, count: number): number {
    const indexed = this.geometry.straightLine && radius < Infinity;
    return indexed ? super.indexKey(this.indexRadius(radius), count) : NaN;
  }

  override createIndex(positions: Positions, cellSize: number): Index {
    return new CandidateIndex(positions, this, cellSize);
  }

  /** The straight-line radius that holds every place within `radius`. */
  indexRadius(radius: number): number {
    const straight = this.geometry.straightLine?.(radius) as number;
    if (typeof straight !== 'number' || !(straight >= 0))
      refuse('straightLine', 'a number of 0 or more', straight);
    return straight + MARGIN * this.scale;
  }

  /** A bound that is too short would lose neighbours silently, so it is tried on a fixed sample of pairs. */
  private checkStraightLine(): void {
    const random = new Random('custom space');
    const places = Array.from({ length: SAMPLES }, () => this.randomPlace(random) as Vector);
    for (const from of places)
      for (const to of places) {
        const distance = this.between(from, to);
        const straight = length(super.offset(from, to));
        if (straight > this.indexRadius(distance))
          fail(
            `"straightLine" of customSpace() is too short: two places at the distance ${distance} ` +
              `are ${straight} apart in a straight line. Give a longer one, or leave it out.`,
          );
      }
  }

  private between(from: Vector, to: Vector): number {
    const distance = this.geometry.distance(from, to);
    if (typeof distance === 'number' && distance >= 0 && distance < Infinity) return distance;
    return refuse('distance', 'a finite number of 0 or more', distance);
  }

  /** The answer lasts until the next call. */
  private offsetBetween(from: Vector, to: Vector): Float64Array {
    const { offset } = this.geometry;
    return this.returned(
      'offset',
      offset ? offset(from, to) : super.offset(from, to),
      this.scratch,
    );
  }

  /** Checks the vector that one of the user's functions has returned, and copies it to `point`. */
  private returned(name: string, vector: Vector, point: Float64Array): Float64Array {
    const flat = this.dimensions < 3;
    if (readVector(vector, point) && (flat ? point[2] === 0 : vector.z !== undefined)) return point;
    return refuse(name, `a vector of ${this.dimensions} finite numbers`, vector);
  }

  private vectorOf(place: Place): Vector {
    return this.vectorAt(this.parse(place, this.scratch));
  }

  private vectorAt(point: Float64Array): Vector {
    return this.placeAt(point[0], point[1], point[2]) as Vector;
  }

  private coordinates(point: Float64Array): string {
    return point.slice(0, this.dimensions).join(', ');
  }
}

/** Finds candidates by their straight-line distance, and then keeps those that the space measures as near enough. */
class CandidateIndex extends BucketIndex {
  constructor(
    private readonly population: Positions,
    private readonly space: CustomSpace,
    cellSize: number,
  ) {
    super(population, space, cellSize);
  }

  override gather(ball: Float64Array, except: number, results: NeighbourBuffer): void {
    const radius = ball[3];
    const { seen, width } = this.population.column;
    ball[3] = this.space.indexRadius(radius);
    super.gather(ball, except, results);
    ball[3] = radius;
    this.space.measure(ball, seen, width, results);
  }
}

function refuse(name: string, expected: string, given: unknown): never {
  const shown =
    typeof given === 'object' && given
      ? `(${Object.values(given).map(show).join(', ')})`
      : show(given);
  return fail(`"${name}" of customSpace() must return ${expected}, not ${shown}.`);
}
