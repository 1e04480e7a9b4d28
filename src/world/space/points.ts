import { fail } from '../../base/errors.js';
import type { Vector } from '../../base/vec.js';

/** Where an agent can be: a point or cell, or in a graph the number of a node. */
export type Place = Vector | number;

/** Returns `point` if it is a vector of finite numbers, and throws otherwise. */
export function checkPoint<V extends Vector>(point: V, what: string): V {
  if (point && Number.isFinite(point.x + point.y + (point.z ?? 0))) return point;
  return fail(`${what} must be a point with finite coordinates, such as { x: 3, y: 4 }.`);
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
