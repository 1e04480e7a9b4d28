/** The shapes of steering's parts. A user's own part is any value of one of these types. */
import type { Decider } from '../../streams/operators/decider.js';
import type { Agent } from '../../world/agent.js';
import type { Vec2, Vec3, Vector } from '../../base/vec.js';

/** The fields that an agent needs in order to be steered. */
export interface Moving {
  // Naming Vec2 makes a flat kind a subtype, so that inference prefers it to this.
  position: Vec2 | Vector;
  velocity: Vec2 | Vector;
}

/** A moving agent that also faces some way, in radians. */
export interface Headed extends Moving {
  heading: number;
}

/** A steering behaviour: a decider of a force, or of `undefined` when it has no opinion. */
export type Steering<F = Moving, In = unknown> = Decider<F, In, Vector>;

/** A constant, or a function of the agent and its input. */
export type Given<T, F, In> = T | ((self: Agent<F>, input: In) => T);

/** An agent, a copy of one, or anything else that has a position. */
export interface Thing {
  readonly position: Vector;
  readonly velocity?: Vector;
  readonly acceleration?: Vector;
  readonly heading?: number;
  readonly id?: number;
}

/** What a behaviour aims at. While it is `undefined`, the behaviour has no opinion. */
export type Target<F, In, T = Vector | Thing> =
  T | ((self: Agent<F>, input: In) => T | null | undefined);

/** Other agents. Behaviours that are given the same function share one call of it. */
export type Neighbours<F, In, T = Thing> = (self: Agent<F>, input: In) => readonly T[];

/** A thing whose velocity is known. */
export type MovingThing = Thing & { readonly velocity: Vector };

/** A target as its pursuer sees it. The vectors are reused, so copy what you keep. */
export interface Quarry {
  /** The shortest vector to it. */
  readonly offset: Readonly<Vec3>;
  readonly velocity: Readonly<Vec3>;
  /** Zero, unless the predictor says that it `needsAcceleration`. */
  readonly acceleration: Readonly<Vec3>;
}

/** The body that is being steered. The vectors are reused, so copy what you keep. */
export interface BodyState {
  readonly position: Readonly<Vec3>;
  readonly velocity: Readonly<Vec3>;
  /** The unit vector along its velocity, or at rest along its heading. */
  readonly forward: Readonly<Vec3>;
  readonly maxSpeed: number;
  readonly maxForce: number;
  readonly maxTurn: number;
  readonly mass: number;
  readonly radius: number;
  readonly reaction: number;
  /** Seconds in this tick. */
  readonly step: number;
}

/** What a body does in one tick. */
export interface Motion {
  /** The force that was applied, within the body's limit. */
  readonly force: Vector;
  /** The change in velocity, in units a second². */
  readonly acceleration: Vector;
  /** The velocity after the tick, in units a second. */
  readonly velocity: Vector;
  /** How far it goes. */
  readonly displacement: Vector;
  /** Present if the agent has a `heading`. */
  readonly heading?: number;
}

/** What the behaviours and machines in a `drive` or `steer` remember, each under its name. */
export interface SteeringState {
  /** How hard it is turning left and up, each from −1 to 1. */
  readonly wander?: { readonly left: number; readonly up: number };
  /** How many waypoints it has passed. */
  readonly followPath?: { readonly passed: number };
  /** The waypoints that are left of its route. */
  readonly navigate?: { readonly route: readonly Vector[] };
  readonly [name: string]: unknown;
}
