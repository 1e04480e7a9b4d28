import type { Agent } from '../../world/agent.js';
import { fail } from '../../base/errors.js';
import { cos, sin } from '../../base/math.js';
import type { Space } from '../../world/space/space.js';
import type { Vector } from '../../base/vec.js';
import type { LiveTable } from '../../world/internal.js';
import { SteeredFields } from './kinematics.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { BodyState, Headed, Thing } from './types.js';

/** The body that is being steered now, for behaviours of your own. */
export const steered = (): BodyState => current('steered()');

/** The force that brings the steered body to `velocity`, as the built-in behaviours use it. */
export function forceToward(velocity: Vector): Vector {
  const me = current('forceToward()');
  const force = new MutableVec3().read(velocity);
  me.reach(force);
  return force.plain(me.is3D);
}

/** A target, as found in this turn. */
export class FoundTarget {
  /** Its coordinates, as they were given. */
  readonly place = new MutableVec3();
  readonly offset = new MutableVec3();
  readonly velocity = new MutableVec3();
  readonly acceleration = new MutableVec3();
  /** Absent if the target is a bare point. */
  thing: Thing | undefined = undefined;
}

/** The agent that is being steered, with all that its behaviours share in one turn. */
export class SteeringContext implements BodyState {
  row = 0;
  input: unknown = undefined;
  readonly fields: SteeredFields;
  readonly space: Space;
  /** Whether the space has three dimensions. */
  readonly is3D: boolean;
  readonly wrap: boolean;
  /** Whether the agent has a `heading` field. */
  readonly headed: boolean;
  stopsAtEdges = false;
  /** Whether its body glides, and it has no heading or acceleration to keep. */
  glides = false;
  /** Whether its limits are the same in every turn. */
  uniform = false;
  /** Whether its behaviour had an opinion in this turn. */
  steers = false;
  /** Whether `navigate` found no way in this turn, with nothing to fall back on. The body then brakes. */
  lost = false;
  /** Whether it had no target. The body then brakes if nothing else has an opinion. */
  idle = false;
  /** Whether others may turn it off its route, as in a `queue`. */
  jostled = false;
  /** Counts turns, so that what was worked out in this one can be told from the rest. */
  turn = 0;
  // A fraction makes the engine store each of these as a float from the start.
  step = 0.5;
  minSpeed = 0.5;
  maxSpeed = 0.5;
  maxForce = 0.5;
  maxTurn = 0.5;
  mass = 0.5;
  radius = 0.5;
  reaction = 0.5;
  /** The force for each unit of error in velocity. */
  gain = 0.5;
  /** The seconds in which the body can stop from full speed, or turn a quarter if that takes longer. */
  horizon = 0.5;
  /** The shortest slowing time that neither overshoots nor needs more force than there is. */
  slowing = 0.5;
  /** The heading that a behaviour has asked for, or NaN. */
  facing = NaN;
  readonly position = new MutableVec3();
  readonly velocity = new MutableVec3();
  readonly force = new MutableVec3();
  readonly #forward = new MutableVec3();

  constructor(readonly table: LiveTable) {
    const { space } = table;
    this.fields = new SteeredFields(table);
    this.space = space;
    this.is3D = space.dimensions > 2;
    this.wrap = space.wrap;
    this.headed = table.find('heading') !== undefined;
    this.step = table.turn.store.step;
  }

  get self(): Agent<Headed> {
    return this.table.handle(this.row) as unknown as Agent<Headed>;
  }

  get forward(): MutableVec3 {
    return directionOf(this.velocity, this.headed ? this.self : undefined, this.#forward);
  }

  /** Sets `out` to the force that reaches a velocity, once multiplied by `times`. By default it replaces the velocity. */
  reach(desired: MutableVec3, times = 1, out = desired): true {
    const { velocity, gain } = this;
    out.x = (desired.x * times - velocity.x) * gain;
    out.y = (desired.y * times - velocity.y) * gain;
    out.z = (desired.z * times - velocity.z) * gain;
    return true;
  }

  /** Sets `out` to the shortest offset to a place. By default it replaces the place. */
  relate(place: MutableVec3, out = place): MutableVec3 {
    const { position } = this;
    out.x = place.x - position.x;
    out.y = place.y - position.y;
    out.z = this.is3D === true ? place.z - position.z : 0;
    return this.wrap === true ? this.#wrapped(out) : out;
  }

  /** Makes an offset the shortest that leads to the same place. */
  shorten(offset: MutableVec3): MutableVec3 {
    if (this.is3D === false) offset.z = 0;
    return this.wrap === true ? this.#wrapped(offset) : offset;
  }

  /** A random unit vector, for when two things are on one point. */
  anyWay(out: MutableVec3): MutableVec3 {
    const angle = this.self.random.angle();
    return out.set(cos(angle), sin(angle), 0);
  }

  #wrapped(offset: MutableVec3): MutableVec3 {
    const { space } = this;
    offset.x = space.shortest(offset.x, space.periods[0]);
    offset.y = space.shortest(offset.y, space.periods[1]);
    offset.z = space.shortest(offset.z, space.periods[2]);
    return offset;
  }
}

/** The way that something is going, or at rest its heading, or else along the x axis. */
export function directionOf(
  velocity: MutableVec3,
  thing: Thing | undefined,
  out: MutableVec3,
): MutableVec3 {
  const speed = velocity.length();
  if (speed > 1e-9) return out.copy(velocity, 1 / speed);
  const heading = thing?.heading ?? 0;
  return out.set(cos(heading), sin(heading), 0);
}

/** A mover for each depth, since a callback may step another run, which steers too. */
export const movers = { stack: [] as SteeringContext[], depth: 0 };

export function current(what: string): SteeringContext {
  if (movers.depth > 0) return movers.stack[movers.depth - 1];
  return fail(`${what} needs a body. Use it inside drive(body, …) or steer(body, …).`);
}
