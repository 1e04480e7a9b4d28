import { fail } from '../../base/errors.js';
import type { Vector } from '../../base/vec.js';

/** Returns `point` if it is a vector of finite numbers, and throws otherwise. */
export function checkPoint<V extends Vector>(point: V, what: string): V {
  if (point && Number.isFinite(point.x + point.y + (point.z ?? 0))) return point;
  return fail(`${what} must be a point with finite coordinates, such as { x: 3, y: 4 }.`);
}
