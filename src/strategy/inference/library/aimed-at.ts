import { inRange } from '../../../base/errors.js';
import { exp, TAU, wrapAngle } from '../../../base/math.js';
import { callable, checkOptions } from '../../../base/options.js';
import type { Sighting } from '../sighting.js';
import type { Likelihood } from './library.js';

/** How closely a policy of `aimedAt()` keeps to its aim. */
export interface AimOptions {
  /** The standard deviation of the heading about the aim, in radians. Default 0.2. */
  spread?: number;
  /** The share of headings that have nothing to do with the aim. Default 0.02. */
  stray?: number;
}

/**
 * A policy known by where it heads: the density of a sighting's `heading`, normal about the angle
 * that `aim` gives and wrapped around the circle.
 *
 * @example aimedAt((seen: Chaser) => seen.bearingToPrey, { spread: 0.1 })
 */
export function aimedAt<S extends Sighting>(
  aim: (seen: S, before: S | undefined) => number | undefined,
  options: AimOptions = {},
): Likelihood<S> {
  callable(aim, 'The aim of aimedAt()');
  const { spread = 0.2, stray = 0.02 } = checkOptions(options, 'aimedAt()', {
    spread: (value, what) => inRange(value, what, 1e-6, Math.PI),
    stray: (value, what) => inRange(value, what, 0, 1),
  });
  const peak = (1 - stray) / (spread * Math.sqrt(TAU));
  const turns = Math.round(spread * 1.2);
  const density = (seen: S, before: S | undefined): number | undefined => {
    const wanted = aim(seen, before);
    if (wanted === undefined || seen.heading === undefined) return undefined;
    const miss = wrapAngle(seen.heading - wanted);
    let sum = 0;
    for (let turn = -turns; turn <= turns; turn++) {
      const z = (miss + turn * TAU) / spread;
      sum += exp(-0.5 * z * z);
    }
    return peak * sum + stray / TAU;
  };
  return Object.assign(density, { background: 1 / TAU });
}
