import type { Space } from '../../world/space/space.js';
import { add, fromAngle, type Vector } from '../../base/vec.js';
import { checkOptions } from '../../base/options.js';
import { inRange } from '../../base/errors.js';
import { finite } from '../../base/finite.js';

/** How far, how wide and which way `sightFrom()` looks. */
export interface SightOptions {
  /** How far it sees, in the world's units. By default, across the whole space. */
  within?: number;
  /** The whole angle of view in radians, centred on `facing`. The default is a full turn. */
  fov?: number;
  /** The direction of view in radians, anticlockwise from the x axis. The default is 0. */
  facing?: number;
}

const RAYS = 240;

/**
 * The outline of what can be seen from a point, for a `polygon` mark. It is found by casting rays.
 *
 * @example { polygon: sightFrom(snapshot.space, guard.position, { within: 20 }), fill: 0.1 }
 */
export function sightFrom(space: Space, from: Vector, options: SightOptions = {}): Vector[] {
  checkOptions(options, 'sightFrom()', {
    within: (within: number, what) => inRange(within, what, 0),
    fov: (fov: number, what) => inRange(fov, what, 0, 2 * Math.PI),
    facing: finite,
  });
  const across = Math.min(1e6, Math.hypot(space.width, space.height));
  const { within: range = across, fov = 2 * Math.PI, facing = 0 } = options;
  const within = range === Infinity ? across : range;
  const rays = Math.ceil((RAYS * fov) / (2 * Math.PI));
  const rim = Array.from({ length: rays + 1 }, (_, i) => {
    const end = add(from, fromAngle(facing + fov * (i / rays - 0.5), within));
    return space.terrain?.raycast(from, end)?.point ?? end;
  });
  return fov < 2 * Math.PI ? [from, ...rim] : rim;
}
