/** Vectors of one to three dimensions, in a schema's standard units. */
import { dot } from '../../../../base/lists.js';

/** A place or a direction, with a number for each axis. */
export type Point = readonly number[];

/** The Euclidean length. */
export const lengthOf = (vector: Point): number => Math.sqrt(dot(vector, vector));

/** The mean of some places, or null if there are none. */
export const middleOf = (places: readonly Point[]): Point | null =>
  places[0]?.map((_, d) => places.reduce((sum, place) => sum + place[d], 0) / places.length) ??
  null;

/** The distance to the nearest of `others`, or NaN if there are none. */
export function nearestOf(place: Point, others: readonly Point[]): number {
  let least = Infinity;
  for (const other of others) {
    let square = 0;
    for (let d = 0; d < place.length; d++) square += (place[d] - other[d]) * (place[d] - other[d]);
    least = Math.min(least, square);
  }
  return least < Infinity ? Math.sqrt(least) : NaN;
}

/** The cosine of the angle between two directions, or 0 if either is none. */
export const cosineOf = (from: Point, to: Point): number =>
  dot(from, to) / (lengthOf(from) * lengthOf(to) || Infinity);

/** The sine of the turn to the left from one direction to another, seen from above. */
export const sineOf = (from: Point, to: Point): number =>
  to.length > 1
    ? (from[0] * to[1] - from[1] * to[0]) / (lengthOf(from) * lengthOf(to) || Infinity)
    : 0;

/** The standard deviations of places along their two principal axes, seen from above. */
export function extentOf(places: readonly Point[]): [length: number, width: number] {
  const [left, bottom = 0] = middleOf(places) as Point;
  let [xx, xy, yy] = [0, 0, 0];
  for (const place of places) {
    const [x, y] = [place[0] - left, (place[1] ?? 0) - bottom];
    xx += (x * x) / places.length;
    xy += (x * y) / places.length;
    yy += (y * y) / places.length;
  }
  const apart = Math.sqrt(((xx - yy) * (xx - yy)) / 4 + xy * xy);
  return [Math.sqrt((xx + yy) / 2 + apart), Math.sqrt(Math.max(0, (xx + yy) / 2 - apart))];
}
