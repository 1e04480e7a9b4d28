import { fail, show } from '../../base/errors.js';
import type { Vector } from '../../base/vec.js';
import { originOf, wrapsOf, type SpaceOptions } from './options.js';
import { readVector, type Place } from './points.js';

/**
 * The range of a space's coordinates, and how a place is checked and brought into it. A `point` is a
 * typed array of x, y and z, which keeps its numbers unboxed.
 */
export abstract class CoordinateBox {
  /** How many axes it has: 2 or 3, or 1 for a graph. */
  readonly dimensions: number;
  /** The extent along each axis. */
  readonly size: readonly number[];
  /** The least coordinate along each axis, unless the extent is infinite. */
  readonly origin: readonly number[];
  /** Whether each axis wraps. */
  readonly wraps: readonly boolean[];
  /** Whether any axis wraps. */
  readonly wrap: boolean;
  /** The extent along x. That of a graph is its number of nodes. */
  readonly width: number;
  /** The extent along y. */
  readonly height: number;
  /** The extent along z, or 0 if the space is flat. */
  readonly depth: number;
  /** @internal The origin's x. */
  readonly left: number;
  /** @internal The origin's y. */
  readonly bottom: number;
  /** @internal The origin's z. */
  readonly floor: number;
  /** @internal For x, y and z: the extent if the axis wraps, or else infinity. */
  readonly periods: Float64Array;

  protected constructor(
    size: readonly number[],
    /** Whether places are cells or nodes. */
    readonly discrete: boolean,
    { origin, wrap = false }: SpaceOptions,
  ) {
    this.size = Object.freeze([...size]);
    this.origin = originOf(origin, size, discrete);
    this.wraps = wrapsOf(wrap, size);
    this.wrap = this.wraps.includes(true);
    this.dimensions = size.length;
    [this.width, this.height = 1, this.depth = 0] = size;
    [this.left, this.bottom = 0, this.floor = 0] = this.origin;
    this.periods = Float64Array.from([this.width, this.height, this.depth], (extent, axis) =>
      (this.wraps[axis] ?? this.wrap) ? extent : Infinity,
    );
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

function misplaced(place: Place | undefined, expected: string): never {
  const given = place && typeof place === 'object' ? `(${place.x}, ${place.y})` : show(place);
  return fail(`A "position" must be ${expected}, not ${given}.`);
}

function offGrid(value: number): never {
  return fail(`Cells have whole-number coordinates, not ${show(value)}. Round the position first.`);
}
