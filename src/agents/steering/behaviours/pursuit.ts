/** Behaviours that allow for a target's own motion. */
import type { Agent } from '../../../world/agent.js';
import { fail } from '../../../base/errors.js';
import { checkPoint } from '../../../world/space/points.js';
import type { Vector } from '../../../base/vec.js';
import { callable, checkArity, checkOptions } from '../../../base/options.js';
import { steeringBehaviour, partOf } from '../behaviour.js';
import { directionOf } from '../context.js';
import { linear, projectionOf, type Predictor } from '../predictors.js';
import { extent, positive, share } from '../parameter.js';
import { findTarget, targetOf } from '../targets.js';
import { MutableVec3 } from '../mutable-vec3.js';
import type { Moving, MovingThing, Steering, Target, Thing } from '../types.js';
import {
  ARRIVE,
  flee,
  holdOffset,
  fullSpeedAlong,
  seek,
  arriveAt,
  type ArriveOptions,
} from './tracking.js';

/** Makes a behaviour from a target, as `seek`, `arrive`, `flee` and `face` do. */
export type Tracker<F, In> = (
  target: (self: Agent<F>, input: In) => Thing | undefined,
) => Steering<F, In>;

export interface PursuitOptions<F, In, T> {
  /** The default is `linear()`. */
  predictor?: Predictor<T>;
  /** The default is `seek`, or for `evade`, `flee`. */
  tracker?: Tracker<F, In>;
  /** It reacts only to a target that is now this near. By default there is no limit. */
  within?: number;
}

/** The forms of `pursue` and `evade`. The types come from the chain around the call, or else from the target. */
export interface Pursuit {
  <F extends Moving, In, T extends Vector | Thing = MovingThing>(
    target: Target<NoInfer<F>, NoInfer<In>, T>,
    options?: PursuitOptions<NoInfer<F>, NoInfer<In>, T>,
  ): Steering<F, In>;
  <F extends Moving, In, T extends Vector | Thing = MovingThing>(
    target: Target<F, In, T>,
    options?: PursuitOptions<NoInfer<F>, NoInfer<In>, T>,
  ): Steering<F, In>;
}

/**
 * Tracks the point where a target is predicted to be.
 *
 * @example pursue(nearest(sheep), { predictor: intercept(), tracker: arrive })
 */
export const pursue: Pursuit = (target: unknown, options: object = {}) =>
  predicting('pursue', target, options, seek);

/** Flees from the point where a target is predicted to be. */
export const evade: Pursuit = (target: unknown, options: object = {}) =>
  predicting('evade', target, options, flee);

const forward = new MutableVec3();

/** Keeps a place beside a leader. `offset` is in the leader's frame: x ahead, y left and z up. */
export function offsetPursuit<F extends Moving, In>(
  leader: Target<F, In, Thing>,
  offset: Vector,
): Steering<F, In> {
  checkArity(arguments, 2, 'offsetPursuit()');
  const station = new MutableVec3().read(checkPoint(offset, 'The offset of offsetPursuit()'));
  const find = findTarget(leader, 'offsetPursuit()');
  return steeringBehaviour('offsetPursuit', (me, out) => {
    const found = find(me);
    if (!found) return false;
    out.copy(station).orient(directionOf(found.velocity, found.thing, forward));
    return holdOffset(me, me.shorten(out.add(found.offset)), found.velocity);
  });
}

export interface LeaderOptions {
  /** How far behind it follows, and how wide a lane it leaves. The default is 6 radii. */
  distance?: number;
}

/** Follows behind a leader, and steps out of its way. Blend with `separation` for a group. */
export function followLeader<F extends Moving, In>(
  leader: Target<F, In, Thing>,
  options: LeaderOptions = {},
): Steering<F, In> {
  const { distance } = checkOptions(options, 'followLeader()', { distance: positive });
  const find = findTarget(leader, 'followLeader()');
  return steeringBehaviour('followLeader', (me, out) => {
    const found = find(me);
    if (!found) return false;
    const { offset, velocity } = found;
    const gap = distance ?? 6 * me.radius;
    const ahead = -offset.dot(directionOf(velocity, found.thing, forward));
    const aside = out.copy(offset, -1).across(forward).length();
    const danger = gap + (velocity.length() + me.maxSpeed) * me.horizon;
    if (ahead > 0 && ahead < danger && aside < gap)
      return fullSpeedAlong(me, aside > 1e-9 ? out : out.leftOf(forward));
    return holdOffset(me, out.copy(offset).add(forward, -gap), velocity);
  });
}

export interface InterposeOptions extends ArriveOptions {
  /** How far from the first toward the second, from 0 to 1. The default is halfway. */
  share?: number;
}

/** Gets between two targets, where they will be by the time that it can. */
export function interpose<F extends Moving, In>(
  first: Target<NoInfer<F>, NoInfer<In>>,
  second: Target<NoInfer<F>, NoInfer<In>>,
  options?: InterposeOptions,
): Steering<F, In>;
export function interpose<F extends Moving, In>(
  first: Target<F, In>,
  second: Target<F, In>,
  options?: InterposeOptions,
): Steering<F, In>;
export function interpose(
  first: Target<Moving, unknown>,
  second: Target<Moving, unknown>,
  options: InterposeOptions = {},
): Steering {
  checkOptions(options, 'interpose()', { ...ARRIVE, share });
  const { share: part = 0.5, slowing = 0, tolerance = 0 } = options;
  const findFirst = findTarget(first, 'interpose()');
  const findSecond = findTarget(second, 'interpose()');
  return steeringBehaviour('interpose', (me, out) => {
    const one = findFirst(me);
    if (!one) return false;
    const other = findSecond(me);
    if (!other) return false;
    const { offset: from, velocity } = one;
    out.x = other.offset.x - from.x;
    out.y = other.offset.y - from.y;
    out.z = other.offset.z - from.z;
    if (me.wrap) me.shorten(out);
    out.x = from.x + out.x * part;
    out.y = from.y + out.y * part;
    out.z = from.z + out.z * part;
    if (me.wrap) me.shorten(out);
    const seconds = me.maxSpeed > 0 ? out.length() / me.maxSpeed : 0;
    out.x += (velocity.x + (other.velocity.x - velocity.x) * part) * seconds;
    out.y += (velocity.y + (other.velocity.y - velocity.y) * part) * seconds;
    out.z += (velocity.z + (other.velocity.z - velocity.z) * part) * seconds;
    return arriveAt(me, out, slowing, tolerance);
  });
}

/** A behaviour that gives the predicted point of a target to a tracker, which by default is `usual`. */
function predicting(
  name: string,
  target: unknown,
  options: PursuitOptions<Moving, unknown, never>,
  usual: Tracker<Moving, unknown>,
): Steering {
  const what = `${name}()`;
  checkOptions(options, what, { predictor: callable, tracker: callable, within: extent });
  const { predictor = linear(), tracker = usual, within = Infinity } = options;

  const find = findTarget(target as Target<Moving, unknown>, what);
  const needsAcceleration = Boolean(predictor.needsAcceleration);
  const project = projectionOf(predictor, what);
  const predicted = targetOf<Moving, unknown>((me) => {
    const found = find(me);
    if (found === undefined) return undefined;
    if (within < Infinity && found.offset.dot(found.offset) > within * within) return undefined;
    if (needsAcceleration === true)
      found.acceleration.read(
        found.thing?.acceleration ??
          fail(`The predictor of ${what} needs a target with an acceleration field.`),
      );
    project(me, found);
    return found;
  }, what);
  const tracking = tracker(predicted);
  return steeringBehaviour(name, partOf(tracking, what).kernel, { parts: [tracking] });
}
