/** The shapes of formations. */
import { inRange } from '../../base/errors.js';
import { TAU } from '../../base/math.js';
import { fromAngle, type Vector } from '../../base/vec.js';
import { checkArity } from '../../base/options.js';
import { positive } from './parameter.js';

/** Where slot number `slot` of `count` lies from the anchor: x ahead, y to the left and z up. */
export interface Pattern {
  (slot: number, count: number): Vector;
  /** The way that a formation of this shape faces, unless it is told. */
  readonly facing?: 'anchor' | 'approach';
}

/** Side by side, one `spacing` behind the anchor. */
export function line(spacing: number): Pattern {
  checkArity(arguments, 1, 'line()');
  positive(spacing, 'The spacing of line()');
  return (slot, count) => ({ x: -spacing, y: (slot - (count - 1) / 2) * spacing });
}

/** In single file behind the anchor. */
export function column(spacing: number): Pattern {
  checkArity(arguments, 1, 'column()');
  positive(spacing, 'The spacing of column()');
  return (slot) => ({ x: -(slot + 1) * spacing, y: 0 });
}

/** A V with the anchor at its tip, and `angle` radians between its arms. */
export function wedge(spacing: number, angle = TAU / 4): Pattern {
  positive(spacing, 'The spacing of wedge()');
  const arm = fromAngle(inRange(angle, 'The angle of wedge()', 0, TAU) / 2, spacing);
  return (slot) => {
    const rank = (slot >> 1) + 1;
    return { x: -rank * arm.x, y: (slot % 2 ? -rank : rank) * arm.y };
  };
}

/** A circle about the anchor. */
export function ring(radius: number): Pattern {
  checkArity(arguments, 1, 'ring()');
  positive(radius, 'The radius of ring()');
  return (slot, count) => fromAngle((TAU * slot) / count, radius);
}

/** SiMAMT's C: an arc of `angle` radians that cups the anchor from the side the team comes from. */
export function claw(radius: number, angle = TAU / 2): Pattern {
  positive(radius, 'The radius of claw()');
  inRange(angle, 'The angle of claw()', 0, TAU);
  const pattern = (slot: number, count: number): Vector =>
    fromAngle(TAU / 2 + (count > 1 ? angle * (slot / (count - 1) - 0.5) : 0), radius);
  return Object.assign(pattern, { facing: 'approach' as const });
}
