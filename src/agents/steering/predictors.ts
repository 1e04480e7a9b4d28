/** Guesses at where a target will be when its pursuer gets there. */
import type { Vec3, Vector } from '../../world/vec.js';
import { checkOptions, extent, size } from './settings.js';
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
export const noPrediction = (): Predictor<Vector | Thing> => (quarry) => ahead(quarry, 0, 0);

/** Carries the target's velocity on for the time in which the two would meet head on. */
export function linear(options: PredictorOptions = {}): Predictor {
  const { horizon = Infinity, factor = 1 } = check(options, 'linear()');
  return (quarry, speed) => ahead(quarry, Math.min(factor * headOn(quarry, speed), horizon), 0);
}

/** Like `linear`, and carries on the target's `acceleration` too, which follows a curve better. */
export function quadratic(
  options: PredictorOptions = {},
): Predictor<MovingThing & { readonly acceleration: Vector }> {
  const { horizon = Infinity, factor = 1 } = check(options, 'quadratic()');
  const predict = (quarry: Quarry, speed: number): Vector =>
    ahead(quarry, Math.min(factor * headOn(quarry, speed), horizon), 0.5);
  return Object.assign(predict, { needsAcceleration: true });
}

/** The first point at which a target that holds its course can be met, or else as `linear`. */
export function intercept(options: PredictorOptions = {}): Predictor {
  const { horizon = Infinity, factor = 1 } = check(options, 'intercept()');
  return (quarry, speed) => {
    const { offset, velocity } = quarry;
    const squared = dot(offset, offset);
    const receding = dot(offset, velocity);
    const lead = speed * speed - dot(velocity, velocity);
    // This form of the root stays exact when the two speeds are equal.
    const closing = Math.sqrt(receding * receding + lead * squared) - receding;
    const time = closing > 0 ? squared / closing : headOn(quarry, speed);
    return ahead(quarry, Math.min(factor * time, horizon), 0);
  };
}

const check = (options: PredictorOptions, what: string): PredictorOptions =>
  checkOptions(options, what, { horizon: extent, factor: size });

const dot = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z;

function headOn({ offset, velocity }: Quarry, speed: number): number {
  const closing = speed + Math.sqrt(dot(velocity, velocity));
  return closing > 0 ? Math.sqrt(dot(offset, offset)) / closing : 0;
}

const ahead = ({ offset, velocity, acceleration }: Quarry, time: number, bend: number): Vec3 => ({
  x: offset.x + time * (velocity.x + bend * time * acceleration.x),
  y: offset.y + time * (velocity.y + bend * time * acceleration.y),
  z: offset.z + time * (velocity.z + bend * time * acceleration.z),
});
