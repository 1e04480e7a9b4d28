import { decider, type Decider } from '../../streams/operators/decider.js';
import { loops } from '../../streams/chain/loops.js';
import type { Agent } from '../../world/agent.js';
import { fail, show } from '../../base/errors.js';
import { isLive, rowOf, tableOf, type LiveTable } from '../../world/internal.js';
import type { Vector } from '../../base/vec.js';
import { checkArity } from '../../base/options.js';
import { drives } from '../drives.js';
import { Body } from './bodies.js';
import { apply, partOf, type Part } from './kernel.js';
import { SteeringContext, movers } from './context.js';
import { Decided, OnceATick } from './once-a-tick.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { Headed, Moving, Steering } from './types.js';

/** What a body does in one tick. */
export interface Motion {
  /** The force that was applied, within the body's limit. */
  readonly force: Vector;
  readonly acceleration: Vector;
  readonly velocity: Vector;
  /** How far it goes. */
  readonly displacement: Vector;
  /** Present if the agent has a `heading`. */
  readonly heading?: number;
}

/**
 * Moves an agent for one tick: `steer` and `move` in one step. A second call in that tick does nothing.
 *
 * @example act(drive(pointMass({ maxSpeed: 5, maxForce: 10 }), seek(nearest(sheep))))
 */
export function drive<F extends Moving, In>(
  body: Body<NoInfer<F>>,
  steering: Steering<NoInfer<F>, NoInfer<In>>,
): Decider<F, In, void>;
export function drive<F extends Moving, In>(
  body: Body<F>,
  steering: Steering<F, In>,
): Decider<F, In, void>;
export function drive<F extends Moving, In>(
  body: Body<F>,
  steering: Steering<F, In>,
): Decider<F, In, void> {
  checkArity(arguments, 2, 'drive()', 'Join several behaviours with blend() or priority().');
  const pilot = new Driver(body as Body, steering, 'drive()');
  const once = new OnceATick();
  const driver = (self: Agent<F>, input: In): void => {
    if (once.admits(self)) pilot.drive(self, input);
    drives.count = (drives.count + 1) & 0xfffffff;
  };
  loops.set(driver, (table, size, input) => pilot.driveAll(table, size, input, once));
  return decider(driver, { parts: [steering] });
}

/**
 * Decides how a body moves in this tick, without moving it. `move` carries the motion out.
 *
 * @example pipe(decide(steer(car, followPath(track))), act(move))
 */
export function steer<F extends Moving, In>(
  body: Body<NoInfer<F>>,
  steering: Steering<NoInfer<F>, NoInfer<In>>,
): Decider<F, In, Motion>;
export function steer<F extends Moving, In>(
  body: Body<F>,
  steering: Steering<F, In>,
): Decider<F, In, Motion>;
export function steer<F extends Moving, In>(
  body: Body<F>,
  steering: Steering<F, In>,
): Decider<F, In, Motion> {
  checkArity(arguments, 2, 'steer()', 'Join several behaviours with blend() or priority().');
  const pilot = new Driver(body as Body, steering, 'steer()');
  const once = new OnceATick();
  const steerer = (self: Agent<F>, input: In): Motion => {
    const me = pilot.plan(self, input);
    const motion: { -readonly [K in keyof Motion]: Motion[K] } = {
      force: me.force.plain(me.is3D),
      acceleration: accelerationOf(me).plain(me.is3D),
      velocity: velocity.plain(me.is3D),
      displacement: displacement.plain(me.is3D),
    };
    if (me.headed) motion.heading = pilot.heading;
    return Decided.by(once, motion);
  };
  return decider(steerer, { parts: [steering] });
}

/** Carries out a motion that `steer` decided. Of those from one `steer`, only the first in a tick counts. */
export function move(self: Moving & Pick<Agent, 'moveBy'>, motion: Motion): void {
  if (isLive(self) && !Decided.guardOf(motion).admits(self)) return;
  self.velocity = motion.velocity;
  if (motion.heading !== undefined) (self as Partial<Headed>).heading = motion.heading;
  if ('acceleration' in self && typeof self.acceleration === 'object')
    self.acceleration = motion.acceleration;
  self.moveBy(motion.displacement);
}

/** The results of the latest plan. */
const velocity = new MutableVec3();
const displacement = new MutableVec3();
const acceleration = new MutableVec3();

const accelerationOf = (me: SteeringContext): MutableVec3 =>
  acceleration
    .copy(velocity)
    .add(me.velocity, -1)
    .scale(1 / me.step);

/** One body with one behaviour. */
class Driver {
  heading = 0.5;
  readonly #part: Part;
  /** A mover for each table keeps what stays the same from turn to turn. */
  readonly #movers = new WeakMap<LiveTable, SteeringContext>();
  #last: SteeringContext | undefined = undefined;

  constructor(
    private readonly body: Body,
    steering: unknown,
    private readonly what: string,
  ) {
    if (!(body instanceof Body))
      fail(
        `${what} needs a body first, such as pointMass({ maxSpeed, maxForce }), not ${show(body)}.`,
      );
    this.#part = partOf(steering, what);
  }

  /** Works out how an agent moves in its turn. */
  plan(self: object, input: unknown): SteeringContext {
    const me = this.#take(tableOf(self), input);
    try {
      this.#steer(me, rowOf(self));
      this.#respond(me);
    } finally {
      movers.depth--;
    }
    return me;
  }

  /** Plans and moves an agent in its turn. */
  drive(self: object, input: unknown): void {
    const me = this.#take(tableOf(self), input);
    try {
      this.#steer(me, rowOf(self));
      this.#move(me);
    } finally {
      movers.depth--;
    }
  }

  /** Plans and moves the first `size` agents of a table. One gets a handle only if a part asks for it. */
  driveAll(table: LiveTable, size: number, input: unknown, once: OnceATick): void {
    // A kind that cannot be steered is refused in its first agent's turn.
    table.beginTurn(0);
    const me = this.#take(table, input);
    try {
      for (let row = 0; row < size; row++) {
        if (table.dead[row] !== 0 || !once.admitsRow(table, row)) continue;
        table.beginTurn(row);
        this.#steer(me, row);
        this.#move(me);
      }
    } finally {
      movers.depth--;
    }
  }

  /** Moves the agent under its force. */
  #move(me: SteeringContext): void {
    const row = me.table.movable(me.row);
    if (me.glides !== true || !me.fields.glide(row, me)) this.#moveAnyBody(me, row);
  }

  #moveAnyBody(me: SteeringContext, row: number): void {
    const { fields } = me;
    this.#respond(me);
    me.table.turn.sync();
    fields.advance(row, velocity, displacement);
    if (me.headed) me.self.heading = this.heading;
    if (fields.acceleration.column) fields.acceleration.write(row, accelerationOf(me));
  }

  /** Puts a mover on the stack. Under another body, the table's own may be in use. */
  #take(table: LiveTable, input: unknown): SteeringContext {
    const me = movers.depth > 0 ? this.#fit(table) : this.#moverOf(table);
    me.input = input;
    return (movers.stack[movers.depth++] = me);
  }

  #moverOf(table: LiveTable): SteeringContext {
    if (this.#last?.table === table) return this.#last;
    if (!this.#movers.has(table)) this.#movers.set(table, this.#fit(table));
    return (this.#last = this.#movers.get(table) as SteeringContext);
  }

  /** Finds the force that an agent's behaviour asks for. */
  #steer(me: SteeringContext, row: number): void {
    const { body } = this;
    me.row = row;
    me.turn++;
    me.facing = NaN;
    if (me.uniform === false) body.equip(me);
    const { fields, force } = me;
    fields.read(row, me.position, me.velocity);
    if (!(me.steers = apply(this.#part, me, force))) force.set(0, 0, 0);
    if (me.lost === true || me.idle === true) halt(me);
  }

  /** Works out what that force makes of the agent's velocity, heading and place. */
  #respond(me: SteeringContext): void {
    const { body } = this;
    const { force } = me;
    if (!me.is3D) force.z = 0;
    force.limit(me.maxForce);
    this.heading = body.respond(me, velocity);
    const { integrator } = body;
    displacement.set(
      integrator(me.velocity.x, velocity.x, me.step),
      integrator(me.velocity.y, velocity.y, me.step),
      integrator(me.velocity.z, velocity.z, me.step),
    );
    if (me.stopsAtEdges) stopAtEdges(me);
  }

  /** A mover for a table, if its agents can be steered with this body. */
  #fit(table: LiveTable): SteeringContext {
    const { body, what } = this;
    const { space, kind } = table;
    if (space.discrete) fail(`${what} needs a continuous() space, not a ${space.type}.`);
    const me = new SteeringContext(table);
    if (body.needsHeading && !me.headed)
      fail(`To be a ${body.name}, "${kind.name}" needs the field heading: 0.`);
    me.stopsAtEdges = space.wraps.includes(false) && space.width < Infinity && !body.needsHeading;
    const solid = table.located().radii !== undefined;
    me.uniform = body.uniform && !solid;
    me.glides = body.glides && !solid && !me.headed && !me.fields.acceleration.column;
    if (me.uniform) body.equip(me);
    return me;
  }
}

/** A body with nowhere to go would otherwise coast through the walls. */
function halt(me: SteeringContext): void {
  if (me.lost || !me.steers) me.force.add(me.velocity, -me.gain);
  me.lost = me.idle = false;
}

/** The world holds a body at its edge, so the body loses the velocity that pressed on it. */
function stopAtEdges({ position, space: { wraps }, fields: { low, high } }: SteeringContext): void {
  const x = position.x + displacement.x;
  const y = position.y + displacement.y;
  const z = position.z + displacement.z;
  if ((x < low.x || x > high.x) && !wraps[0]) velocity.x = 0;
  if ((y < low.y || y > high.y) && !wraps[1]) velocity.y = 0;
  if ((z < low.z || z > high.z) && !wraps[2]) velocity.z = 0;
}
