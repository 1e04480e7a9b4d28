import type { Agent } from '../../world/agent.js';
import { fail } from '../../base/errors.js';
import { cos, sin } from '../../base/math.js';
import type { Space } from '../../world/space/space.js';
import type { Vector } from '../../base/vec.js';
import { currentDecisions, type LiveTable } from '../../world/internal.js';
import { SteeredFields } from './kinematics.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { Neighbourhood } from './neighbourhood.js';
import type { BodyState, Headed, Moving, Thing } from './types.js';

/** The body that is being steered now, for behaviours of your own. */
export const steered = (): BodyState => currentContext('steered()');

/** The force that brings the steered body to `velocity`, as the built-in behaviours use it. */
export function forceToward(velocity: Vector): Vector {
  const me = currentContext('forceToward()');
  const force = new MutableVec3().read(velocity);
  me.reach(force);
  return force.plain(me.is3D);
}

/** The body that is being steered, with all that its behaviours share in one turn. The object is reused. */
export class SteeringContext implements BodyState {
  /** @internal */
  row = 0;
  /** What the chain passed to the behaviour. */
  input: unknown = undefined;
  /** @internal */
  readonly fields: SteeredFields;
  /** The model's space. */
  readonly space: Space;
  /** Whether the space has three dimensions. */
  readonly is3D: boolean;
  /** @internal Whether any axis of the space wraps. */
  readonly wrap: boolean;
  /** @internal Whether the agent has a `heading` field. */
  readonly headed: boolean;
  /** @internal Whether the body loses the velocity with which it presses on an edge of the space. */
  stopsAtEdges = false;
  /** @internal Whether it is a plain point mass, with no heading or acceleration to keep. */
  isPlainMass = false;
  /** @internal Whether its limits are the same in every turn. */
  uniform = false;
  /** @internal Whether its behaviour had an opinion in this turn. */
  steers = false;
  /** @internal Whether `navigate` found no way in this turn, with nothing to fall back on. The body then brakes. */
  lost = false;
  /** @internal Whether `navigate` had no target. The body then brakes if nothing else has an opinion. */
  idle = false;
  /** @internal Whether others may turn it off its route, as in a `queue`. */
  jostled = false;
  /** @internal Counts turns, so that a cached result can be seen to be stale. */
  turn = 0;
  /** @internal Counts the changes of `input` within turns, for the same purpose. */
  inputChanges = 0;
  /** @internal A pool, of which the first `gathered` were in use in the turn `gatheredIn`. */
  readonly neighbourhoods: Neighbourhood[] = [];
  /** @internal */
  gathered = 0;
  /** @internal */
  gatheredIn = -1;
  // Each number starts as a fraction, so that V8 stores it as a float and never changes the layout.
  /** The seconds in this tick. */
  step = 0.5;
  /** In units a second. */
  minSpeed = 0.5;
  /** In units a second. */
  maxSpeed = 0.5;
  /** In mass × units a second². */
  maxForce = 0.5;
  /** In radians a second. */
  maxTurn = 0.5;
  /** The body's mass. */
  mass = 0.5;
  /** The body's size, in units. */
  radius = 0.5;
  /** The seconds over which a behaviour corrects an error in velocity. */
  reaction = 0.5;
  /** The force for each unit of error in velocity. */
  gain = 0.5;
  /** The seconds in which the body can stop from full speed, or turn a quarter if that takes longer. */
  horizon = 0.5;
  /** The shortest slowing time, in seconds, that neither overshoots nor needs more force than there is. */
  slowing = 0.5;
  /** @internal The heading that a behaviour has asked for, or NaN. */
  facing = NaN;
  /** Where the body is. Do not change it. */
  readonly position = new MutableVec3();
  /** In units a second. Do not change it. */
  readonly velocity = new MutableVec3();
  /** @internal The force that the whole behaviour asks for. */
  readonly force = new MutableVec3();
  readonly #forward = new MutableVec3();

  /** @internal */
  constructor(
    /** @internal */
    readonly table: LiveTable,
    /** The name of the `drive` or `steer` that is running. */
    readonly name: string,
  ) {
    const { space } = table;
    this.fields = new SteeredFields(table);
    this.space = space;
    this.is3D = space.dimensions > 2;
    this.wrap = space.wrap;
    this.headed = table.find('heading') !== undefined;
    this.step = table.turn.store.step;
  }

  /** The live agent. */
  get self(): Agent<Moving> {
    return this.table.handle(this.row) as unknown as Agent<Moving>;
  }

  /** @internal The agent's `heading`. It must be `headed`. */
  get heading(): number {
    return (this.self as unknown as Headed).heading;
  }

  /** The unit vector along its velocity, or at rest along its heading. */
  get forward(): MutableVec3 {
    return directionOf(this.velocity, this.headed ? this.self : undefined, this.#forward);
  }

  /** Sets `out`, or else `desired` itself, to the force that reaches the velocity `desired` × `times`. Returns true, so that a kernel can end with it. */
  reach(desired: MutableVec3, times = 1, out = desired): true {
    const { velocity, gain } = this;
    out.x = (desired.x * times - velocity.x) * gain;
    out.y = (desired.y * times - velocity.y) * gain;
    out.z = (desired.z * times - velocity.z) * gain;
    return true;
  }

  /** Sets `out`, or else `place` itself, to the shortest offset from the body to `place`. */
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

  /** Sets `out` to a random unit vector, for when two things are on one point. */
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

/** The context of the body that is being steered. `what` names the caller in the error if there is none. */
export function currentContext(what: string): SteeringContext {
  const context = currentDecisions()?.steering as SteeringContext | undefined;
  return context ?? fail(`${what} needs a body. Use it inside drive(body, …) or steer(body, …).`);
}
