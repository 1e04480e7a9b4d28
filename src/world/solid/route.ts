import type { Vector } from '../../base/vec.js';
import type { Obstacles } from '../terrain/obstacles.js';
import type { Discs } from './discs.js';

/** The ratio of one size class to the next. */
const CLASS = 1.25;

/**
 * A route that a body fits. The terrain prepares for each clearance anew, so where agents differ in size
 * each plans for the top of its size class. One that finds no way so tries the bottom, and then its own size.
 */
export function routeFor(
  { radii, sizes }: Discs,
  row: number,
  terrain: Obstacles,
  from: Vector,
  to: Vector,
): readonly Vector[] | undefined {
  const route = (radius: number) => terrain.routeOfBody(from, to, radius);
  if (!sizes) return route(radii[row]);
  let top = 1;
  while (top < radii[row]) top *= CLASS;
  while (top / CLASS >= radii[row]) top /= CLASS;
  return route(top) ?? (route(top / CLASS) && route(radii[row]));
}
