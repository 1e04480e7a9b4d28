/** Behaviours with no target. */
import type { Recall } from '../../../streams/operators/decider-state.js';
import type { Agent } from '../../../world/agent.js';
import { fail, show } from '../../../base/errors.js';
import { Layer } from '../../../world/layer/layer.js';
import { numbers } from '../../../world/memory.js';
import type { Random } from '../../../base/random.js';
import { checkPoint } from '../../../world/space/points.js';
import { add, type Vector } from '../../../base/vec.js';
import { checkOptions } from '../../../base/options.js';
import { steeringBehaviour, type Kernel } from '../behaviour.js';
import { positive, size } from '../parameter.js';
import { MutableVec3 } from '../mutable-vec3.js';
import type { Moving, Steering, SteeringState } from '../types.js';

export interface WanderOptions {
  /** The default is the body's top speed. */
  speed?: number;
  /** Its sharpest turn, in radians a second. By default, one that takes about half its force. */
  turn?: number;
  /** About how many seconds a turn lasts. By default, twice the time that it needs to stop. */
  persistence?: number;
}

/** How hard a wanderer is turning left and up, each from −1 to 1. */
const turning = numbers('wander', [0, 0]);
const turns = new Float64Array(2);

function wanderState(recall: Recall): SteeringState['wander'] {
  const [left, up] = recall(turning);
  return { left, up };
}

/** Roams in smooth curves. Its rate of turn is a random walk, alike at any time step. */
export function wander<F extends Moving, In>(options: WanderOptions = {}): Steering<F, In> {
  checkOptions(options, 'wander()', { speed: positive, turn: size, persistence: positive });
  const { speed = Infinity, turn, persistence } = options;
  const kernel: Kernel = (me, out) => {
    const { horizon } = me;
    const stride = Math.min(1, Math.sqrt((3 * me.step) / (persistence ?? 2 * horizon)));
    const swerve = (turn ?? 0.5 / horizon) * me.reaction;
    const { self } = me;
    const { random } = self;
    turning.load(self, turns);
    turns[0] = drift(turns[0], stride, random);
    if (me.is3D) turns[1] = drift(turns[1], stride, random);
    turning.save(self, turns);
    out.set(1, turns[0] * swerve, turns[1] * swerve).orient(me.forward);
    return me.reach(out.resize(Math.min(speed, me.maxSpeed)));
  };
  return steeringBehaviour('wander', kernel, { state: wanderState });
}

/** One step of a walk that is reflected at −1 and 1. */
function drift(from: number, stride: number, random: Random): number {
  const to = from + stride * (2 * random.next() - 1);
  return to > 1 ? 2 - to : to < -1 ? -2 - to : to;
}

export interface FlowOptions {
  /** It reads the field where it will be in this many seconds. The default is its reaction. */
  lookAhead?: number;
}

/** The velocity to take at a place, if any. */
export type Flow<F, In> = (place: Vector, self: Agent<F>, input: In) => Vector | undefined;

/** Goes with a field of velocities, or up the slope of a layer at full speed. */
export function followFlow<F extends Moving, In>(
  field: Flow<F, In> | Layer,
  options: FlowOptions = {},
): Steering<F, In> {
  const { lookAhead } = checkOptions(options, 'followFlow()', { lookAhead: size });
  if (typeof field !== 'function' && !(field instanceof Layer))
    fail(
      `followFlow() needs a layer, or a function from a place to a velocity, not ${show(field)}.`,
    );
  const point = new Float64Array(3);
  return steeringBehaviour('followFlow', (me, out) => {
    out
      .copy(me.position)
      .add(me.velocity, lookAhead ?? me.reaction)
      .store(point, 0);
    me.space.fit(point);
    const place = out.load(point, 0).plain(me.is3D);
    if (field instanceof Layer) {
      const beside = (way: Vector, cells: number): number => {
        me.space.readGoal(add(place, way, cells * field.cellSize), point);
        return field.get({ x: point[0], y: point[1], z: point[2] });
      };
      const rise = (way: Vector): number => beside(way, 1) - beside(way, -1);
      out.set(rise({ x: 1, y: 0 }), rise({ x: 0, y: 1 }), 0);
      return out.length() > 0 && me.reach(out.resize(me.maxSpeed));
    }
    const flow = field(place, me.self, me.input);
    if (!flow) return false;
    return me.reach(out.read(checkPoint(flow, 'The flow of followFlow()')).limit(me.maxSpeed));
  });
}

export interface ContainOptions {
  /** The lowest corner of a box. By default the box is the space, along the axes that do not wrap. */
  min?: Vector;
  /** The opposite corner. Give both or neither. */
  max?: Vector;
  /** How far inside it stays. The default is the body's radius. */
  margin?: number;
  /** How many seconds ahead it looks. By default, as long as the body needs to stop or turn. */
  lookAhead?: number;
}

/** Turns back, with full force, when it is about to leave a box. */
export function contain<F extends Moving, In>(options: ContainOptions = {}): Steering<F, In> {
  checkOptions(options, 'contain()', {
    min: undefined,
    max: undefined,
    margin: size,
    lookAhead: positive,
  });
  const { margin, lookAhead } = options;
  const box = (options.min ?? options.max) && boxOf(options);
  const centre = new MutableVec3();
  const half = new MutableVec3();
  return steeringBehaviour('contain', (me, out) => {
    const { space } = me;
    if (box) {
      me.relate(centre.copy(box.centre));
      half.copy(box.half);
    } else if (space.width === Infinity) return false;
    else {
      half.set(space.width, space.height, space.depth).scale(0.5);
      me.relate(centre.copy(me.fields.low).add(half));
      if (space.wraps[0]) half.x = Infinity;
      if (space.wraps[1]) half.y = Infinity;
      if (space.wraps[2]) half.z = Infinity;
    }
    const inset = margin ?? me.radius;
    const seconds = lookAhead ?? me.horizon;
    const { velocity } = me;
    out.set(
      pushBack(-centre.x, velocity.x * seconds, half.x - inset),
      pushBack(-centre.y, velocity.y * seconds, half.y - inset),
      me.is3D ? pushBack(-centre.z, velocity.z * seconds, half.z - inset) : 0,
    );
    return out.resize(me.maxForce).length() > 0;
  });
}

/** −1, 0 or 1: the way back along one axis, if `travel` would take the body more than `room` from the centre. */
function pushBack(from: number, travel: number, room: number): number {
  const to = from + travel;
  return Math.abs(to) > room ? -Math.sign(to) : 0;
}

function boxOf(options: ContainOptions): { centre: MutableVec3; half: MutableVec3 } {
  const min = checkPoint(options.min as Vector, '"min" of contain()');
  const max = checkPoint(options.max as Vector, '"max" of contain()');
  const half = new MutableVec3().read(add(max, min, -1)).scale(0.5);
  const centre = new MutableVec3().read(min).add(half);
  if (max.z === undefined) half.z = Infinity;
  if (half.x <= 0 || half.y <= 0 || half.z < 0)
    fail('"max" of contain() must be greater than "min" on each axis.');
  return { centre, half };
}
