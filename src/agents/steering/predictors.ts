/** Guesses at where a target will be when its pursuer gets there. */
import { checkPoint } from '../../world/space/points.js';
import type { Vector } from '../../base/vec.js';
import { checkArity, checkOptions } from '../../base/options.js';
import { FoundTarget } from './found-target.js';
import { extent, size } from './parameter.js';
import type { MovingThing, Quarry, Thing } from './types.js';

/** Gives the offset to aim at, for a pursuer whose top speed is `speed`. It reads a `T`. */
export interface Predictor<T = MovingThing> {
  (quarry: Quarry, speed: number): Vector;
  /** Carries `T` for the type checker. It has no value. */
  readonly reads?: (target: T) => void;
  /** Whether the target must have an `acceleration`. */
  readonly needsAcceleration?: boolean;
}

export interface PredictorOptions {
  /** The most seconds to look ahead. By default there is no limit. */
  horizon?: number;
  /** Multiplies the time that it looks ahead. The default is 1. */
  factor?: number;
}

/** Aims at where the target is now. */
export function noPrediction(): Predictor<Vector | Thing> {
  checkArity(arguments, 0, 'noPrediction()');
  return projecting('noPrediction()', { factor: 0 }, false, false);
}

/** Carries the target's velocity on for the time in which the two would meet head on. */
export const linear = (options: PredictorOptions = {}): Predictor =>
  projecting('linear()', options, false, false);

/** Like `linear`, and carries on the target's `acceleration` too, which follows a curve better. */
export const quadratic = (
  options: PredictorOptions = {},
): Predictor<MovingThing & { readonly acceleration: Vector }> =>
  projecting('quadratic()', options, false, true);

/** The first point at which a target that holds its course can be met, or else as `linear`. */
export const intercept = (options: PredictorOptions = {}): Predictor =>
  projecting('intercept()', options, true, false);

/** Moves a target's offset to the predicted point. */
type Projection = (pursuer: { readonly maxSpeed: number }, target: FoundTarget) => void;

const PROJECTION = Symbol('projection');

/** Any predictor as a projection. `what` names the caller in errors. */
export function projectionOf(predictor: Predictor<never>, what: string): Projection {
  return (
    (predictor as { [PROJECTION]?: Projection })[PROJECTION] ??
    ((pursuer, target) => {
      target.offset.read(
        checkPoint(predictor(target, pursuer.maxSpeed), `The prediction of ${what}`),
      );
    })
  );
}

function projecting<T>(
  what: string,
  options: PredictorOptions,
  exact: boolean,
  needsAcceleration: boolean,
): Predictor<T> {
  const { horizon = Infinity, factor = 1 } = checkOptions(options, what, {
    horizon: extent,
    factor: size,
  });
  const project: Projection = ({ maxSpeed: speed }, { offset, velocity, acceleration }) => {
    const { x, y, z } = offset;
    const { x: vx, y: vy, z: vz } = velocity;
    const squared = x * x + y * y + z * z;
    const receding = x * vx + y * vy + z * vz;
    const pace = vx * vx + vy * vy + vz * vz;
    // This form of the root stays exact when the two speeds are equal.
    const closing = exact
      ? Math.sqrt(receding * receding + (speed * speed - pace) * squared) - receding
      : 0;
    const meeting =
      closing > 0 ? squared / closing : Math.sqrt(squared) / (speed + Math.sqrt(pace) || Infinity);
    const time = Math.min(factor * meeting, horizon);
    offset.x = x + vx * time;
    offset.y = y + vy * time;
    offset.z = z + vz * time;
    if (needsAcceleration) offset.add(acceleration, (time * time) / 2);
  };
  const predictor = (quarry: Quarry, maxSpeed: number): Vector => {
    const target = new FoundTarget();
    for (const part of ['offset', 'velocity', 'acceleration'] as const)
      target[part].read(quarry[part]);
    project({ maxSpeed }, target);
    return target.offset.plain(true);
  };
  return Object.assign(predictor, { needsAcceleration, [PROJECTION]: project });
}
