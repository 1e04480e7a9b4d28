import { checkOptions } from '../../../base/options.js';
import { STRIDE } from '../../../world/internal.js';
import { findNeighbours } from '../neighbours.js';
import type { NeighbourColumn } from '../neighbour-column.js';
import { apply, steeringBehaviour, partOf, type Kernel } from '../behaviour.js';
import type { SteeringContext } from '../context.js';
import { nearestSurface } from '../terrain-queries.js';
import { positive } from '../parameter.js';
import { MutableVec3 } from '../mutable-vec3.js';
import type { Moving, Neighbours, Steering } from '../types.js';

/** The neighbours of a body in a queue. */
interface Others {
  readonly count: number;
  readonly offsets: Float64Array;
  readonly velocities: NeighbourColumn;
}

const offset = new MutableVec3();
const theirs = new MutableVec3();
const velocity = new MutableVec3();

/** Nobody queues behind one who comes the other way at more than this share of full speed. */
const ONCOMING = 0.1;
/** The cosine of the angle from its way within which a neighbour is in line with a body, and not merging. */
const IN_LINE = 0.95;
/** A neighbour that comes nearer at less than this share of full speed is standing. */
const AT_REST = 0.001;

export interface QueueOptions {
  /** The distance to keep between centres. The default is 3 radii. */
  spacing?: number;
}

/**
 * Does `steering`, but no faster than lets it stop behind the neighbours that lie that way,
 * and keeps its spacing from those who merge from the side.
 *
 * @example queue(near(shopper, 6), arrive(till))
 */
export function queue<F extends Moving, In>(
  neighbours: Neighbours<NoInfer<F>, NoInfer<In>>,
  steering: Steering<NoInfer<F>, NoInfer<In>>,
  options?: QueueOptions,
): Steering<F, In>;
export function queue<F extends Moving, In>(
  neighbours: Neighbours<F, In>,
  steering: Steering<F, In>,
  options?: QueueOptions,
): Steering<F, In>;
export function queue(
  neighbours: Neighbours<Moving, unknown>,
  steering: Steering,
  options: QueueOptions = {},
): Steering {
  const { spacing } = checkOptions(options, 'queue()', { spacing: positive });
  const find = findNeighbours(neighbours, 'queue()');
  const part = partOf(steering, 'queue()');
  const kernel: Kernel = (me, out) => {
    const { jostled } = me;
    me.jostled = true;
    const active = apply(part, me, out);
    me.jostled = jostled;
    if (!active) return false;
    const room = spacing ?? 3 * me.radius;
    // Going by the way it wants to go, not the way it faces, keeps a resting crowd from locking.
    const wanted = out
      .scale(1 / me.gain)
      .add(me.velocity)
      .length();
    const way = out.resize(1);
    const neighbourhood = find(me);
    const { count, offsets } = neighbourhood;
    const others = { count, offsets, velocities: neighbourhood.column('velocity') };
    velocity.copy(way, Math.min(wanted, speedBehind(me, others, way, room)));
    // Each turn may undo one before it, so they are made twice.
    if (turnAside(me, others, way, room)) {
      turnAside(me, others, way, room);
      keepOffWall(me);
    }
    return me.reach(velocity.limit(Math.max(wanted, me.maxSpeed)), 1, out);
  };
  return steeringBehaviour('queue', kernel, { parts: [steering] });
}

/** The most speed along `way` from which the body can stop behind all who lie that way. */
function speedBehind(me: SteeringContext, others: Others, way: MutableVec3, room: number): number {
  let speed = Infinity;
  for (let i = 0; i < others.count; i++) {
    const ahead = offset.load(others.offsets, i * STRIDE).dot(way);
    const gap = offset.length() - spacingFrom(me, others, i, way, room);
    if (!isOncoming(me, others, i, way) && offset.across(way).length() < Math.min(ahead, room))
      speed = Math.min(speed, Math.max(0, gap) / me.slowing);
  }
  return speed;
}

/** Those who merge from the side are ahead of nobody, so `velocity` must also close on each no faster than the body can stop. */
function turnAside(me: SteeringContext, others: Others, way: MutableVec3, room: number): boolean {
  let turned = false;
  for (let i = 0; i < others.count; i++) {
    const distance = offset.load(others.offsets, i * STRIDE).length();
    const excess =
      velocity.dot(offset) / distance -
      (distance - spacingFrom(me, others, i, way, room)) / me.slowing;
    if (!(excess > 0)) continue;
    velocity.add(offset, -excess / distance);
    // Two who meet exactly head on have no other reason to leave their line.
    if (isOncoming(me, others, i, way)) velocity.add(theirs.leftOf(way), -excess / 10);
    turned = true;
  }
  return turned;
}

const isOncoming = (me: SteeringContext, others: Others, i: number, way: MutableVec3): boolean =>
  others.velocities.vector(i, theirs).dot(way) < -ONCOMING * me.maxSpeed;

/** Keeps a turn from leading into the nearest obstacle. */
function keepOffWall(me: SteeringContext): void {
  const { terrain } = me.space;
  const range = me.radius + velocity.length() * me.slowing;
  const wall = terrain && nearestSurface(terrain, me.position.plain(me.is3D), range);
  if (!wall) return;
  const allowed = Math.max(0, wall.distance - me.radius / 2) / me.slowing;
  const excess = -velocity.dot(offset.read(wall.normal)) - allowed;
  if (excess > 0) velocity.add(offset, excess);
}

/**
 * The distance to keep from the neighbour at `offset`. Of two who are in each other's way, and not in line, a fixed
 * direction breaks the tie, and one keeps a little further off. It backs away as the other presses on, so they never block each other for good.
 */
function spacingFrom(
  me: SteeringContext,
  others: Others,
  i: number,
  way: MutableVec3,
  room: number,
): number {
  const ahead = offset.dot(way);
  if (ahead <= 0) return Math.min(room, me.radius + room / 2);
  const nearing =
    others.velocities.vector(i, theirs).dot(offset) < -AT_REST * me.maxSpeed * offset.length();
  if (!nearing && ahead > IN_LINE * offset.length()) return room;
  return offset.x + 0.618 * offset.y + 0.414 * offset.z > 0 ? room : 1.25 * room;
}
