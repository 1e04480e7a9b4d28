/** Behaviours along waypoints. In a wrapping space each leg goes the short way. */
import { fail, trueOrFalse } from '../../../base/errors.js';
import { clamp } from '../../../base/math.js';
import { specOf } from '../../../world/fields.js';
import { Memory, memory } from '../../../world/memory.js';
import { checkPoint } from '../../../world/space/points.js';
import type { Vector } from '../../../base/vec.js';
import { checkOptions } from '../../../base/options.js';
import { madeOnce } from '../../made-once.js';
import { steeringBehaviour, type Kernel } from '../behaviour.js';
import type { SteeringContext } from '../context.js';
import { positive, size } from '../parameter.js';
import { MutableVec3 } from '../mutable-vec3.js';
import type { Moving, Steering, Target } from '../types.js';
import { ARRIVE, fullSpeedAlong, arriveAt, type ArriveOptions } from './tracking.js';

/** Waypoints, or a function that gives an agent its own. With none, there is no opinion. */
export type Path<F, In> = Target<F, In, readonly Vector[]>;

export interface PathOptions extends ArriveOptions {
  /** How near a waypoint counts as reaching it. The default is 2 radii. */
  reach?: number;
  /** Whether the first waypoint follows the last. Otherwise it rests on the last. */
  loop?: boolean;
}

const leg = new MutableVec3();
const corner = new MutableVec3();

/** Visits waypoints in order. An agent whose path changes starts the new one from its beginning. */
export function followPath<F extends Moving, In>(
  path: Path<F, In>,
  options: PathOptions = {},
): Steering<F, In> {
  checkOptions(options, 'followPath()', { ...ARRIVE, reach: positive, loop: trueOrFalse });
  const { reach = 0, loop = false, slowing = 0, tolerance = 0 } = options;
  const waypoints = new Waypoints(path, 'followPath()');
  const fixed = typeof path !== 'function';
  // It is not declared, since a patch that moves a waypoint renames it and must not refuse a save.
  const visited = new Memory<number>(
    fixed ? `path ${waypoints.signature}` : 'path',
    specOf(0, 'A path'),
  );
  const following = memory('path.signature', 0);
  const checkMadeOnce = madeOnce('followPath()');
  const kernel: Kernel = (me, out) => {
    const { self } = me;
    checkMadeOnce?.(self);
    const points = waypoints.of(me);
    const { length } = points;
    if (length === 0) return false;
    if (!fixed && following.get(self) !== waypoints.signature) {
      following.set(self, waypoints.signature);
      visited.set(self, 0);
    }
    let passed = visited.get(self) | 0;
    me.relate(points[passed % length], out);
    if (loop || passed < length - 1) {
      const before = passed > 0 ? points[(passed - 1) % length] : undefined;
      if (reached(me, out, reach, before)) {
        visited.set(self, ++passed);
        me.relate(points[passed % length], out);
      }
    }
    return loop || passed < length - 1
      ? fullSpeedAlong(me, out)
      : arriveAt(me, out, slowing, tolerance);
  };
  return steeringBehaviour('followPath', kernel, {
    state: (recall) => ({ passed: recall(visited) }),
  });
}

/** Whether the waypoint at `offset` is within reach, or has been passed too closely to turn for. */
function reached(
  me: SteeringContext,
  offset: MutableVec3,
  reach: number,
  before: MutableVec3 | undefined,
): boolean {
  const distance = offset.length();
  if (distance < (reach || Math.max(2 * me.radius, me.maxSpeed * me.step))) return true;
  if (!before || distance > me.maxSpeed * me.horizon) return false;
  return me.shorten(leg.copy(me.position).add(offset).add(before, -1)).dot(offset) < 0;
}

export interface CorridorOptions {
  /** How far from the path it may stray. The default is 2 radii. */
  radius?: number;
  /** How many seconds ahead it looks. By default, as long as the body needs to stop or turn. */
  lookAhead?: number;
  /** Whether the path is closed. */
  loop?: boolean;
  /** Whether it must go the way of the waypoints. By default it may go either way. */
  oneWay?: boolean;
}

/** Turns back toward a path when it is about to stray from it, and otherwise has no opinion. */
export function stayOnPath<F extends Moving, In>(
  path: Path<F, In>,
  options: CorridorOptions = {},
): Steering<F, In> {
  checkOptions(options, 'stayOnPath()', {
    radius: size,
    lookAhead: size,
    loop: trueOrFalse,
    oneWay: trueOrFalse,
  });
  const { radius, lookAhead, loop = false, oneWay } = options;
  const waypoints = new Waypoints(path, 'stayOnPath()');
  return steeringBehaviour('stayOnPath', (me, out) => {
    const points = waypoints.of(me);
    const { length } = points;
    const seconds = lookAhead ?? me.horizon;
    const { x, y, z } = corner.copy(me.position).add(me.velocity, seconds);
    const { wrap } = me;
    const depth = +me.is3D;
    const legs = loop || length < 2 ? length : length - 1;
    let least = Infinity;
    let onward = 0;
    for (let i = 0; i < legs; i++) {
      const from = points[i];
      const to = points[i + 1 < length ? i + 1 : 0];
      let legX = to.x - from.x;
      let legY = to.y - from.y;
      let legZ = (to.z - from.z) * depth;
      if (wrap) ({ x: legX, y: legY, z: legZ } = me.shorten(leg.set(legX, legY, legZ)));
      let missX = from.x + legX / 2 - x;
      let missY = from.y + legY / 2 - y;
      let missZ = (from.z + legZ / 2 - z) * depth;
      if (wrap) ({ x: missX, y: missY, z: missZ } = me.shorten(leg.set(missX, missY, missZ)));
      const along =
        -(missX * legX + missY * legY + missZ * legZ) /
        (legX * legX + legY * legY + legZ * legZ || 1);
      const held = clamp(along, -0.5, 0.5);
      missX += legX * held;
      missY += legY * held;
      missZ += legZ * held;
      const squared = missX * missX + missY * missY + missZ * missZ;
      if (squared < least) {
        least = squared;
        onward = held < 0.5 ? i : i + 1;
        out.set(missX, missY, missZ);
      }
    }
    const room = radius ?? 2 * me.radius;
    let astray = length > 0 && least > room * room;
    out.add(me.velocity, seconds);
    if (oneWay && length > 1 && (loop || onward < legs)) {
      me.shorten(leg.copy(points[(onward + 1) % length]).add(points[onward % length], -1));
      astray ||= leg.dot(me.velocity) <= 0;
      out.add(leg.resize((me.maxSpeed * seconds) / 2 + room));
    }
    return astray && fullSpeedAlong(me, out);
  });
}

/** A path's points, checked once for each list. */
class Waypoints {
  /** Tells one path from another. */
  signature = 0;
  #points: MutableVec3[] = [];
  #last: readonly Vector[] | undefined;
  readonly #find: ((self: unknown, input: unknown) => readonly Vector[] | undefined) | undefined;

  constructor(
    path: unknown,
    private readonly what: string,
  ) {
    if (typeof path === 'function') this.#find = path as () => undefined;
    else if (this.#load(path as Vector[]).length === 0)
      fail(`${what} needs at least one waypoint.`);
  }

  of(me: SteeringContext): MutableVec3[] {
    if (!this.#find) return this.#points;
    const path = this.#find(me.self, me.input) ?? [];
    return path === this.#last && Object.isFrozen(path) ? this.#points : this.#load(path);
  }

  #load(path: readonly Vector[]): MutableVec3[] {
    if (!Array.isArray(path)) fail(`${this.what} needs a list of waypoints.`);
    this.#last = path;
    this.#points = (path as Vector[]).map((point, i) =>
      new MutableVec3().read(checkPoint(point, `Waypoint ${i} of ${this.what}`)),
    );
    this.signature = this.#points.reduce(
      (sum, { x, y, z }, i) => sum + Math.sqrt(i + 2) * (1 + x + Math.PI * y + Math.E * z),
      0,
    );
    return this.#points;
  }
}
