/** Behaviours among neighbours. Give them the same function, and they share one query. */
import { STRIDE } from '../../../world/internal.js';
import { checkArity, checkOptions } from '../../../base/options.js';
import { findNeighbours } from '../neighbours.js';
import { SQUARED } from '../neighbourhood.js';
import { steeringBehaviour } from '../behaviour.js';
import { extent, positive } from '../parameter.js';
import { MutableVec3 } from '../mutable-vec3.js';
import type { Moving, MovingThing, Neighbours, Steering } from '../types.js';
import { fullSpeedAlong } from './tracking.js';

const RANGE_REMEDY = 'To limit its range, give neighbours such as near(kind, 10).';

const offset = new MutableVec3();
const closing = new MutableVec3();

export interface SeparationOptions {
  /** The distance at which one neighbour calls for full force. The default is 2 radii. */
  spacing?: number;
  /** Heeds only the neighbours that are this near. By default it heeds all. */
  within?: number;
}

/** Pushes away from each neighbour, in inverse proportion to its distance. */
export function separation<F extends Moving, In>(
  neighbours: Neighbours<F, In>,
  options: SeparationOptions = {},
): Steering<F, In> {
  checkOptions(options, 'separation()', { spacing: positive, within: extent });
  const { spacing = 0, within = Infinity } = options;
  const find = findNeighbours(neighbours, 'separation()');
  return steeringBehaviour('separation', (me, out) => {
    const { offsets, count } = find(me);
    const room = spacing || 2 * me.radius;
    const limit = within * within;
    let x = 0;
    let y = 0;
    let z = 0;
    let heeded = 0;
    let touching = 0;
    // The stride is written as a literal, since an imported constant is loaded on every pass.
    for (let at = 0, end = count << 2; at < end; at += 4) {
      const squared = offsets[at | 3];
      if (squared > limit) continue;
      heeded++;
      if (squared < 1e-200) touching++;
      else {
        const push = room / squared;
        x -= offsets[at] * push;
        y -= offsets[at | 1] * push;
        z -= offsets[at | 2] * push;
      }
    }
    out.set(x, y, z);
    if (touching > 0) out.add(me.anyWay(offset), 10 * touching);
    out.scale(me.maxForce);
    return heeded > 0;
  });
}

/** Takes on the neighbours' mean velocity. */
export function alignment<F extends Moving, In>(
  neighbours: Neighbours<F, In, MovingThing>,
): Steering<F, In> {
  checkArity(arguments, 1, 'alignment()', RANGE_REMEDY);
  const find = findNeighbours(neighbours, 'alignment()');
  return steeringBehaviour('alignment', (me, out) => {
    const others = find(me);
    return others.count > 0 && me.reach(others.column('velocity').mean(0, others.count, out));
  });
}

/** Seeks the neighbours' centre. */
export function cohesion<F extends Moving, In>(neighbours: Neighbours<F, In>): Steering<F, In> {
  checkArity(arguments, 1, 'cohesion()', RANGE_REMEDY);
  const find = findNeighbours(neighbours, 'cohesion()');
  return steeringBehaviour('cohesion', (me, out) => {
    const others = find(me);
    return others.count > 0 && fullSpeedAlong(me, others.centre(out));
  });
}

export interface SpacingOptions {
  /** The distance to keep between centres. The default is 3 radii. */
  spacing?: number;
  /** How many seconds ahead it looks. By default, as long as the body needs to stop or turn. */
  lookAhead?: number;
}

/** Sidesteps, with full force, the neighbour that it would otherwise meet soonest. */
export function avoidAgents<F extends Moving, In>(
  neighbours: Neighbours<F, In>,
  options: SpacingOptions = {},
): Steering<F, In> {
  const { spacing, lookAhead } = checkOptions(options, 'avoidAgents()', {
    spacing: positive,
    lookAhead: positive,
  });
  const find = findNeighbours(neighbours, 'avoidAgents()');
  return steeringBehaviour('avoidAgents', (me, out) => {
    const others = find(me);
    const { offsets, count } = others;
    const velocities = others.column('velocity');
    const room = spacing ?? 3 * me.radius;
    let soonest = lookAhead ?? me.horizon;
    let threat = -1;
    for (let at = 0; at < count * STRIDE; at += STRIDE) {
      const excess = offsets[at + SQUARED] - room * room;
      velocities.vector(at / STRIDE, closing).add(me.velocity, -1);
      const approach = -offset.load(offsets, at).dot(closing);
      const root = Math.sqrt(approach * approach - excess * closing.dot(closing));
      // Those that are too near already rank by how near, ahead of all the rest.
      const time = excess < 0 ? excess : approach > 0 ? excess / (approach + root) : Infinity;
      if (time < soonest) {
        soonest = time;
        threat = at;
      }
    }
    if (threat < 0) return false;
    out.load(offsets, threat).scale(-1);
    velocities
      .vector(threat / STRIDE, closing)
      .add(me.velocity, -1)
      .resize(1);
    // Head on, each goes to its own right.
    if (soonest >= 0 && out.across(closing).length() < 1e-9) out.leftOf(closing);
    else if (out.length() === 0) me.anyWay(out);
    out.resize(me.maxForce);
    return true;
  });
}
