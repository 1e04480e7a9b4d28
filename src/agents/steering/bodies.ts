import type { Agent } from '../../world/agent.js';
import { fail, show } from '../../base/errors.js';
import { atan2, clamp, cos, sin, TAU, wrapAngle } from '../../base/math.js';
import type { Vec3, Vector } from '../../base/vec.js';
import { checkArity, checkOptions } from '../../base/options.js';
import { semiImplicitEuler, type Integrator } from './integrators.js';
import type { SteeringContext } from './context.js';
import { extent, positive, Parameter, size } from './parameter.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { BodyState, Headed, Moving } from './types.js';

/** A number, or a function that gives each agent its own. */
export type Limit<F> = number | ((self: Agent<F>) => number);

/** The limits of a body. */
export interface BodyOptions<F> {
  /** Units a second. */
  maxSpeed: Limit<F>;
  /** Mass × units a second². */
  maxForce: Limit<F>;
  /** Units a second, for what cannot stop, such as a bird. The default is 0. */
  minSpeed?: Limit<F>;
  /** How fast its `heading` can change, in radians a second. By default there is no limit. */
  maxTurn?: Limit<F>;
  /** The default is 1. */
  mass?: Limit<F>;
  /** Its size, for keeping apart. The default is a solid kind's radius, or else 0.5. */
  radius?: Limit<F>;
  /**
   * The seconds over which a behaviour corrects an error in velocity, and never less than a tick.
   * The default is a quarter of the time that full force takes to reach full speed.
   */
  reaction?: Limit<F>;
  /** How its velocity becomes a move. The default is `semiImplicitEuler`. */
  integrator?: Integrator;
}

/**
 * A body that accelerates in any direction. If its kind has a `heading`, that follows its
 * velocity, or `face`, and does not affect how it moves.
 *
 * @example pointMass({ maxSpeed: 5, maxForce: 10 })
 */
export function pointMass<F extends Moving = Moving>(options: BodyOptions<F>): Body<F> {
  checkArity(arguments, 1, 'pointMass()', 'Give the behaviour to drive(body, behaviour).');
  return new Body('pointMass()', options, respondAsMass, false);
}

/** A body that moves only forward, along its `heading`, and turns at `maxTurn` at most. */
export function vehicle<F extends Moving = Moving>(
  options: BodyOptions<F> & { maxTurn: Limit<F> },
): Body<F & Headed> {
  checkArity(arguments, 1, 'vehicle()', 'Give the behaviour to drive(body, behaviour).');
  const made = new Body<F & Headed>('vehicle()', options, respondAsVehicle, true);
  if (options.maxTurn === undefined) fail('vehicle() needs "maxTurn", in radians a second.');
  return made;
}

/**
 * A body of your own. `respond` gives its next velocity under a force that is within `maxForce`.
 * The limits on speed are applied afterwards.
 */
export function body<F extends Moving = Moving>(
  options: BodyOptions<F>,
  respond: (state: BodyState, force: Readonly<Vec3>, self: Agent<F>) => Vector,
): Body<F> {
  if (typeof respond !== 'function') fail('body() needs a function that gives the next velocity.');
  const next: Response = (me, out) => {
    const velocity = respond(me, me.force, me.self as unknown as Agent<F>);
    limitSpeed(me, out.read(velocity));
    return me.headed ? turnToward(me, out) : 0;
  };
  return new Body('body()', options, next, false);
}

/** Writes the next velocity under `me.force` to `out`, and returns the next heading. */
type Response = (me: SteeringContext, out: MutableVec3) => number;

/** How agents with the fields `F` answer a force. */
export class Body<F = Moving> {
  /** Carries `F` for the type checker. It has no value. */
  declare readonly fits: (fields: F) => void;
  /** @internal */
  readonly integrator: Integrator;
  /** @internal Whether its limits are the same for every agent. */
  readonly uniform: boolean;
  /** @internal Whether it is a point mass that moves at its new velocity. */
  readonly isPlainMass: boolean;
  readonly #limits: Record<Exclude<keyof BodyOptions<F>, 'integrator' | 'reaction'>, Parameter>;
  readonly #sized: boolean;
  readonly #reaction: Parameter | undefined;

  /** @internal */
  constructor(
    readonly name: string,
    options: BodyOptions<F>,
    readonly respond: Response,
    readonly needsHeading: boolean,
  ) {
    const any = undefined;
    checkOptions(options, name, {
      maxSpeed: any,
      maxForce: any,
      minSpeed: any,
      maxTurn: any,
      mass: any,
      radius: any,
      reaction: any,
      integrator: any,
    });
    const { minSpeed = 0, maxTurn = Infinity, mass = 1, radius = 0.5, reaction } = options;
    const setting = (key: string, given: Limit<F>, check = positive): Parameter =>
      new Parameter(given, `"${key}" of ${name}`, check);
    // A speed that is worked out may fall to 0, as when an agent is stunned.
    const speed = typeof options.maxSpeed === 'function' ? size : positive;
    this.#limits = {
      maxSpeed: setting('maxSpeed', options.maxSpeed, speed),
      maxForce: setting('maxForce', options.maxForce),
      minSpeed: setting('minSpeed', minSpeed, size),
      maxTurn: setting('maxTurn', maxTurn, extent),
      mass: setting('mass', mass),
      radius: setting('radius', radius),
    };
    this.#sized = options.radius !== undefined;
    this.#reaction = reaction === undefined ? reaction : setting('reaction', reaction);
    const { integrator = semiImplicitEuler, ...limits } = options;
    if (typeof integrator !== 'function')
      fail(
        `"integrator" of ${name} must be a function, such as trapezoid, not ${show(integrator)}.`,
      );
    if (
      typeof minSpeed === 'number' &&
      typeof limits.maxSpeed === 'number' &&
      minSpeed > limits.maxSpeed
    )
      fail(`"minSpeed" of ${name} must not exceed its "maxSpeed", ${limits.maxSpeed}.`);
    this.integrator = integrator;
    this.isPlainMass = respond === respondAsMass && integrator === semiImplicitEuler;
    this.uniform = Object.values(limits).every((limit) => typeof limit !== 'function');
  }

  /** @internal Gives `me` this body's limits. */
  applyLimits(me: SteeringContext): void {
    const limits = this.#limits;
    me.maxSpeed = limits.maxSpeed.of(me);
    me.maxForce = limits.maxForce.of(me);
    me.minSpeed = Math.min(limits.minSpeed.of(me), me.maxSpeed);
    me.maxTurn = limits.maxTurn.of(me);
    me.mass = limits.mass.of(me);
    me.radius = (this.#sized ? 0 : me.table.located().radiusOf(me.row)) || limits.radius.of(me);
    const stopping = (me.mass * me.maxSpeed) / me.maxForce;
    me.reaction = Math.max(this.#reaction?.of(me) ?? stopping / 4, me.step);
    me.gain = me.mass / me.reaction;
    me.horizon = Math.max(stopping, TAU / 4 / me.maxTurn, 2 * me.step);
    me.slowing = Math.max(stopping, 4 * me.reaction);
  }
}

const side = new MutableVec3();
const ahead = new MutableVec3();

function respondAsMass(me: SteeringContext, out: MutableVec3): number {
  limitSpeed(me, out.copy(me.velocity).add(me.force, me.step / me.mass));
  return me.headed ? turnToward(me, out) : 0;
}

function respondAsVehicle(me: SteeringContext, out: MutableVec3): number {
  const { forward, facing } = me;
  out.copy(me.velocity).add(me.force, me.step / me.mass);
  if (!Number.isNaN(facing)) ahead.set(cos(facing), sin(facing), 0);
  else if (turnsOnRounding(me, out, ahead.copy(out).resize(1))) ahead.copy(forward);
  const most = Math.min(me.maxTurn * me.step, Math.PI);
  if (ahead.dot(ahead) === 0) ahead.copy(forward);
  else if (ahead.dot(forward) < cos(most)) {
    if (side.copy(ahead).across(forward).length() < 1e-9) side.leftOf(forward);
    ahead.copy(forward, cos(most)).add(side.resize(1), sin(most));
  }
  // Keeping only the part along the new direction never asks for more than the force allows.
  out.copy(ahead, clamp(out.dot(ahead), me.minSpeed, me.maxSpeed));
  return ahead.x || ahead.y ? atan2(ahead.y, ahead.x) : me.heading;
}

/** Whether a vehicle that is at rest, and wants to stay so, would turn to `way` on rounding alone. */
function turnsOnRounding(me: SteeringContext, velocity: MutableVec3, way: MutableVec3): boolean {
  const noise = noiseOf(me);
  if (velocity.length() > noise) return false;
  const wanted = side
    .copy(me.velocity)
    .add(me.force, 1 / me.gain)
    .length();
  return (
    wanted <= (noise * me.reaction) / me.step && side.copy(way).add(me.forward, -1).length() > 1e-12
  );
}

/** The speed below which a velocity has no direction, as the rounding of a position could cause it. */
const noiseOf = ({ position, step }: SteeringContext): number =>
  Math.max(1e-9, (1e-13 * position.length()) / step);

function limitSpeed(me: SteeringContext, velocity: MutableVec3): void {
  const { minSpeed } = me;
  const squared = velocity.dot(velocity);
  if (squared >= minSpeed * minSpeed) velocity.limit(me.maxSpeed);
  else if (squared > 0) velocity.resize(minSpeed);
  else velocity.copy(me.forward, minSpeed);
}

/** The next heading: toward the angle that `face` asked for, or else toward `velocity`, within `maxTurn`. */
export function turnToward(me: SteeringContext, velocity: MutableVec3): number {
  const { heading } = me;
  const moving = Math.abs(velocity.x) + Math.abs(velocity.y) > noiseOf(me);
  const wanted = !Number.isNaN(me.facing)
    ? me.facing
    : moving
      ? atan2(velocity.y, velocity.x)
      : heading;
  const most = me.maxTurn * me.step;
  return wrapAngle(heading + clamp(wrapAngle(wanted - heading), -most, most));
}
