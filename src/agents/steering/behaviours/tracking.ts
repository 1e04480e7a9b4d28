/** Behaviours toward or away from one target. Each can be the tracker of a pursuit. */
import { fail, trueOrFalse } from '../../../base/errors.js';
import { atan2 } from '../../../base/math.js';
import { checkArity, checkOptions } from '../../../base/options.js';
import { steeringBehaviour, type Kernel } from '../behaviour.js';
import type { SteeringContext } from '../context.js';
import { extent, finite, positive, Parameter, size } from '../parameter.js';
import { findTarget } from '../targets.js';
import { shortening, MutableVec3 } from '../mutable-vec3.js';
import type { Given, Moving, Steering, Target, Thing } from '../types.js';

const RANGE_REMEDY = 'To limit its range, give a target such as nearest(kind, 10).';

/** Heads for a target at full speed, and overshoots it. */
export function seek<F extends Moving, In>(target: Target<F, In>): Steering<F, In> {
  checkArity(arguments, 1, 'seek()', RANGE_REMEDY);
  const find = findTarget(target, 'seek()');
  return steeringBehaviour('seek', (me, out) => {
    const found = find(me);
    return found !== undefined && fullSpeedAlong(me, out, found.offset);
  });
}

export interface FleeOptions {
  /** It flees only from what is this near. By default there is no limit. */
  within?: number;
}

/** Heads away from a target at full speed. */
export function flee<F extends Moving, In>(
  target: Target<F, In>,
  options: FleeOptions = {},
): Steering<F, In> {
  const { within = Infinity } = checkOptions(options, 'flee()', { within: extent });
  const find = findTarget(target, 'flee()');
  return steeringBehaviour('flee', (me, out) => {
    const found = find(me);
    if (!found) return false;
    const { x, y, z } = found.offset;
    const squared = x * x + y * y + z * z;
    if (!(squared <= within * within)) return false;
    return squared > 0
      ? fullSpeedAlong(me, out, found.offset, -1)
      : fullSpeedAlong(me, me.anyWay(out));
  });
}

export interface ArriveOptions {
  /**
   * It goes at the speed that would get it there in this many seconds. The default is its stopping
   * time, or 4 reactions if that is longer.
   */
  slowing?: number;
  /** It only brakes when it is this near. The default is 0. */
  tolerance?: number;
}

/** The checks of `ArriveOptions`, which other behaviours share. */
export const ARRIVE = { slowing: positive, tolerance: size };

/** Heads for a target, slows, and rests on it. */
export function arrive<F extends Moving, In>(
  target: Target<F, In>,
  options: ArriveOptions = {},
): Steering<F, In> {
  const { slowing = 0, tolerance = 0 } = checkOptions(options, 'arrive()', ARRIVE);
  const find = findTarget(target, 'arrive()');
  return steeringBehaviour('arrive', (me, out) => {
    const found = find(me);
    return found !== undefined && arriveAt(me, out, slowing, tolerance, found.offset);
  });
}

export interface CircleOptions {
  /** The distance to keep from the centre. */
  radius: number;
  /** By default, as fast as half its force can hold it on the circle. */
  speed?: number;
  /** By default it goes from the x axis toward the y axis. */
  reverse?: boolean;
}

const inward = new MutableVec3();

/** Goes round a target, which may move. In 3D the circle is level. */
export function circle<F extends Moving, In>(
  centre: Target<F, In>,
  options: CircleOptions,
): Steering<F, In> {
  checkOptions(options, 'circle()', { radius: undefined, speed: positive, reverse: trueOrFalse });
  const radius = positive(options.radius, '"radius" of circle()');
  const { speed: given, reverse } = options;
  const find = findTarget(centre, 'circle()');
  return steeringBehaviour('circle', (me, out) => {
    const found = find(me);
    if (!found) return false;
    const { offset } = found;
    const speed = Math.min(given ?? corneringSpeed(me, radius), me.maxSpeed);
    const distance = inward.set(offset.x, offset.y, 0).length();
    if (distance > 0) inward.scale(1 / distance);
    else inward.set(1, 0, 0);
    out
      .leftOf(inward)
      .scale(reverse ? speed : -speed)
      .add(found.velocity);
    out.add(inward, (distance - radius) / me.slowing).z += offset.z / me.slowing;
    me.reach(out.limit(me.maxSpeed));
    out.add(inward, (me.mass * speed * speed) / Math.max(distance, radius));
    return true;
  });
}

/**
 * Turns the agent's `heading` toward a target, or to an angle. It asks for no force, so a
 * `priority` goes on to the next behaviour. The first `face` to run in a tick wins.
 */
export function face<F extends Moving & { heading: number }, In>(
  target: Target<F, In> | Target<F, In, number>,
): Steering<F, In> {
  checkArity(arguments, 1, 'face()', RANGE_REMEDY);
  if (typeof target === 'number') finite(target, 'The angle of face()');
  let angle = NaN;
  const find = findTarget<F, In>((self, input) => {
    const found: unknown = typeof target === 'function' ? target(self, input) : target;
    angle = typeof found === 'number' ? finite(found, 'The angle of face()') : NaN;
    return typeof found === 'number' ? undefined : (found as Thing);
  }, 'face()');
  const kernel: Kernel = (me) => {
    if (!me.headed) fail(`To use face(), "${me.self.kind}" needs the field heading: 0.`);
    if (!Number.isNaN(me.facing)) return false;
    const offset = find(me)?.offset;
    me.facing = offset && (offset.x || offset.y) ? atan2(offset.y, offset.x) : angle;
    return false;
  };
  return steeringBehaviour('face', kernel);
}

/** Takes on a velocity, or that of a target which has a position. */
export function matchVelocity<F extends Moving, In>(target: Target<F, In>): Steering<F, In> {
  checkArity(arguments, 1, 'matchVelocity()', RANGE_REMEDY);
  const find = findTarget(target, 'matchVelocity()');
  return steeringBehaviour('matchVelocity', (me, out) => {
    const found = find(me);
    return (
      found !== undefined &&
      me.reach(out.copy(found.thing ? found.velocity : found.place).limit(me.maxSpeed))
    );
  });
}

/** Holds a speed, whatever the direction. `cruise(0)` brakes. */
export function cruise<F extends Moving, In>(speed: Given<number, F, In>): Steering<F, In> {
  checkArity(arguments, 1, 'cruise()');
  const setting = new Parameter(speed, 'The speed of cruise()', size);
  return steeringBehaviour('cruise', (me, out) =>
    me.reach(out.copy(me.forward, Math.min(setting.of(me), me.maxSpeed))),
  );
}

/** Sets `out` to the force that goes along an offset at full speed, or for a `sign` of −1, against it. */
export function fullSpeedAlong(
  me: SteeringContext,
  out: MutableVec3,
  offset = out,
  sign = 1,
): true {
  const distance = offset.length();
  return me.reach(offset, sign * (distance > 0 ? me.maxSpeed / distance : 0), out);
}

/** Sets `out` to the force that comes to rest at the end of an offset. By default it replaces the offset. */
export function arriveAt(
  me: SteeringContext,
  out: MutableVec3,
  slowing: number,
  tolerance: number,
  offset = out,
): true {
  const distance = offset.length();
  const gentle = 1 / (slowing > 0 ? slowing : me.slowing);
  const fastest = me.maxSpeed / distance;
  return me.reach(offset, distance > tolerance ? (gentle < fastest ? gentle : fastest) : 0, out);
}

/** Turns an offset to a place that moves at `velocity` into the force that stays on it. */
export function holdOffset(me: SteeringContext, offset: MutableVec3, velocity: MutableVec3): true {
  const rate = 1 / me.slowing;
  const x = (offset.x = offset.x * rate + velocity.x);
  const y = (offset.y = offset.y * rate + velocity.y);
  const z = (offset.z = offset.z * rate + velocity.z);
  return me.reach(offset, shortening(x * x + y * y + z * z, me.maxSpeed));
}

/** The speed at which a curve takes half of the body's force, or of its turn. */
export const corneringSpeed = (me: SteeringContext, radius: number): number =>
  Math.min(Math.sqrt((me.maxForce * radius) / me.mass / 2), (me.maxTurn * radius) / 2, me.maxSpeed);
