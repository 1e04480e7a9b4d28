/** Behaviours among the space's obstacles. In a space with no terrain they find none. */

import { checkOptions, oneOfNames } from '../../../base/options.js';
import type { Terrain } from '../../../world/space/space.js';
import { steeringBehaviour } from '../behaviour.js';
import type { SteeringContext } from '../context.js';
import { addEscape, nearestSurface, shelter, sweep } from '../terrain-queries.js';
import { positive, size } from '../parameter.js';
import { findTarget } from '../targets.js';
import { MutableVec3 } from '../mutable-vec3.js';
import type { Moving, Steering, Target } from '../types.js';
import { nextWaypoint } from './navigate.js';
import { corneringSpeed, fullSpeedAlong, arriveAt } from './tracking.js';

const normal = new MutableVec3();
const onward = new MutableVec3();

export interface AvoidOptions {
  /** The room that it leaves beyond its radius. The default is one radius more. */
  margin?: number;
  /** How many seconds ahead it looks. By default, as long as the body needs to stop or turn. */
  lookAhead?: number;
}

/**
 * Swerves, with full force, from the first obstacle in its way, and brakes as that comes close.
 * It sees only what is ahead, so it can be trapped in a dead end; `navigate` cannot. Where the
 * route of `navigate` leaves no margin, it gives way to that.
 */
export function avoidObstacles<F extends Moving, In>(options: AvoidOptions = {}): Steering<F, In> {
  checkOptions(options, 'avoidObstacles()', { margin: size, lookAhead: positive });
  const { margin, lookAhead } = options;
  return steeringBehaviour('avoidObstacles', (me, out) => {
    const { terrain } = me.space;
    if (!terrain) return false;
    const { forward, radius } = me;
    const speed = me.velocity.length();
    const reach = speed * (lookAhead ?? me.horizon) + radius;
    const room = radius + (margin ?? radius);
    const hit = sweep(me, terrain, forward, reach, room);
    if (!hit || followsRoute(me, terrain, room)) return false;
    const squareness = Math.max(0, -normal.read(hit.normal).dot(forward));
    const stopping = (speed * speed * squareness * me.mass) / (2 * me.maxForce);
    const urgency = stopping < hit.distance ? stopping / hit.distance : 1;
    // In a corner, turning from one side means turning to the other, so all of them count.
    if (hit.distance < radius)
      addEscape(terrain, me.position.plain(me.is3D), room + radius, normal.scale(0.01)).resize(1);
    if (out.copy(normal).across(forward).length() < 1e-9) out.leftOf(forward);
    out
      .resize(1 - urgency)
      .add(normal, urgency)
      .add(me.velocity, -urgency / (me.maxSpeed || Infinity))
      .resize(me.maxForce);
    return true;
  });
}

/** Whether the body is heading for a waypoint of `navigate`, by a way that is open but leaves no margin, as a door does. */
function followsRoute(me: SteeringContext, terrain: Terrain, room: number): boolean {
  const waypoint = nextWaypoint(me);
  if (!waypoint) return false;
  const distance = me.relate(onward.read(waypoint)).length();
  if (onward.resize(1).dot(me.velocity) < 0) return false;
  const blocked = (radius: number): boolean => !!sweep(me, terrain, onward, distance, radius);
  return blocked(room) && !blocked(0);
}

export interface WallOptions {
  /** From its centre to the wall. The default is 4 radii. */
  distance?: number;
  /** The side on which it keeps the wall. The default is `left`. */
  side?: 'left' | 'right';
  /** By default, as fast as half its force can take it round a corner. */
  speed?: number;
  /** How far off it notices a wall. The default is 5 times `distance`. */
  within?: number;
}

/** Goes along the nearest obstacle's surface, round its corners. In 3D it stays level. */
export function followWall<F extends Moving, In>(options: WallOptions = {}): Steering<F, In> {
  checkOptions(options, 'followWall()', {
    distance: positive,
    side: oneOfNames('left', 'right'),
    speed: positive,
    within: positive,
  });
  const { distance, side = 'left', speed, within } = options;

  return steeringBehaviour('followWall', (me, out) => {
    const { terrain } = me.space;
    const gap = distance ?? 4 * me.radius;
    const ahead = out
      .copy(me.velocity, me.reaction)
      .limit(gap / 2)
      .add(me.position);
    const wall = terrain && nearestSurface(terrain, ahead.plain(me.is3D), within ?? 5 * gap);
    if (!wall) return false;
    const pace = speed ?? corneringSpeed(me, gap);
    out.leftOf(normal.read(wall.normal)).scale(side === 'left' ? pace : -pace);
    return me.reach(out.add(normal, (2 * (gap - wall.distance)) / me.slowing).limit(me.maxSpeed));
  });
}

export interface HideOptions {
  /** How far behind the obstacle it rests. The default is 4 radii. */
  distance?: number;
  /** How far it looks for cover. By default, as far as it goes in 10 stopping times. */
  within?: number;
}

/** Goes to the nearest place that an obstacle hides from a threat. With no cover, it flees. */
export function hide<F extends Moving, In>(
  threat: Target<F, In>,
  options: HideOptions = {},
): Steering<F, In> {
  const { distance, within } = checkOptions(options, 'hide()', {
    distance: positive,
    within: positive,
  });
  const find = findTarget(threat, 'hide()');
  return steeringBehaviour('hide', (me, out) => {
    const found = find(me);
    if (!found) return false;
    const { space, is3D, position } = me;
    const seer = out.copy(position).add(found.offset).plain(is3D);
    const range = within ?? 10 * me.maxSpeed * me.horizon;
    const gap = distance ?? 4 * me.radius;
    const spot = space.terrain && shelter(me, space.terrain, seer, range, gap);
    if (spot) return arriveAt(me, me.relate(out.read(spot)), 0, 0);
    return fullSpeedAlong(
      me,
      found.offset.length() > 0 ? out.copy(found.offset, -1) : me.anyWay(out),
    );
  });
}
