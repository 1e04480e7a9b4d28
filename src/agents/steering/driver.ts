/** Runs one behaviour on one body: finds the force, and then the motion that it causes. */
import { fail, show } from '../../base/errors.js';
import { rowOf, tableOf, type LiveTable } from '../../world/internal.js';
import { apply, partOf, type SteeringPart } from './behaviour.js';
import { Body } from './bodies.js';
import { SteeringContext } from './context.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { OnceATick } from './once-a-tick.js';
import type { Headed, Motion } from './types.js';

/** Scratch vectors for the results of the latest plan. */
const velocity = new MutableVec3();
const displacement = new MutableVec3();
const acceleration = new MutableVec3();

const accelerationOf = (me: SteeringContext): MutableVec3 =>
  acceleration
    .copy(velocity)
    .add(me.velocity, -1)
    .scale(1 / me.step);

/** One body with one behaviour. */
export class SteeringDriver {
  /** The heading of the latest plan. It starts as a fraction, so that V8 stores it as a float. */
  #heading = 0.5;
  readonly #part: SteeringPart;
  /** A context for each table keeps what stays the same from turn to turn. */
  readonly #contexts = new WeakMap<LiveTable, SteeringContext>();
  #last: SteeringContext | undefined = undefined;

  constructor(
    private readonly name: string,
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
  plan(self: object, input: unknown): Motion {
    const me = this.#takeTurn(self, input, false);
    const motion: { -readonly [K in keyof Motion]: Motion[K] } = {
      force: me.force.plain(me.is3D),
      acceleration: accelerationOf(me).plain(me.is3D),
      velocity: velocity.plain(me.is3D),
      displacement: displacement.plain(me.is3D),
    };
    if (me.headed) motion.heading = this.#heading;
    return motion;
  }

  /** Plans and moves an agent in its turn. */
  drive(self: object, input: unknown): void {
    this.#takeTurn(self, input, true);
  }

  /** Plans and moves the first `size` agents of a table. One gets a handle only if a part asks for it. */
  driveAll(table: LiveTable, size: number, input: unknown, once: OnceATick): void {
    // A kind that cannot be steered is refused in its first agent's turn.
    table.beginTurn(0);
    const me = this.#enter(table, input);
    try {
      for (let row = 0; row < size; row++) {
        if (table.dead[row] !== 0 || !once.admitsRow(table, row)) continue;
        table.beginTurn(row);
        this.#steer(me, row);
        this.#move(me);
      }
    } finally {
      table.turn.decisions.steering = undefined;
    }
  }

  #takeTurn(self: object, input: unknown, moves: boolean): SteeringContext {
    const table = tableOf(self);
    const { decisions } = table.turn;
    const outer = decisions.steering;
    const me = this.#enter(table, input);
    try {
      this.#steer(me, rowOf(self));
      if (moves) this.#move(me);
      else this.#respond(me);
    } finally {
      decisions.steering = outer;
    }
    return me;
  }

  /** Moves the agent under its force. */
  #move(me: SteeringContext): void {
    const row = me.table.movable(me.row);
    if (me.isPlainMass !== true || !me.fields.advancePlainMass(row, me)) this.#moveAnyBody(me, row);
  }

  #moveAnyBody(me: SteeringContext, row: number): void {
    const { fields } = me;
    this.#respond(me);
    me.table.turn.sync();
    fields.advance(row, velocity, displacement);
    if (me.headed) (me.self as unknown as Headed).heading = this.#heading;
    if (fields.acceleration.column) fields.acceleration.write(row, accelerationOf(me));
  }

  /** Makes a context the current one. Inside another body's steering it is new, since the table's own may be in use. */
  #enter(table: LiveTable, input: unknown): SteeringContext {
    const { decisions } = table.turn;
    const me = decisions.steering === undefined ? this.#contextOf(table) : this.#newContext(table);
    me.input = input;
    return (decisions.steering = me);
  }

  #contextOf(table: LiveTable): SteeringContext {
    if (this.#last?.table === table) return this.#last;
    if (!this.#contexts.has(table)) this.#contexts.set(table, this.#newContext(table));
    return (this.#last = this.#contexts.get(table) as SteeringContext);
  }

  /** Finds the force that an agent's behaviour asks for. */
  #steer(me: SteeringContext, row: number): void {
    const { body } = this;
    me.row = row;
    me.turn++;

    me.facing = NaN;
    if (me.uniform === false) body.applyLimits(me);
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
    if (!Number.isFinite(force.x + force.y + force.z))
      fail(
        `In ${this.what}, ${this.#part.name} gave a force that is not finite. Look for a division by 0.`,
      );
    force.limit(me.maxForce);
    this.#heading = body.respond(me, velocity);
    const { integrator } = body;
    displacement.set(
      integrator(me.velocity.x, velocity.x, me.step),
      integrator(me.velocity.y, velocity.y, me.step),
      integrator(me.velocity.z, velocity.z, me.step),
    );
    if (me.stopsAtEdges) stopAtEdges(me);
  }

  /** A context for a table. It throws if the agents cannot be steered with this body. */
  #newContext(table: LiveTable): SteeringContext {
    const { body, what } = this;
    const { space, kind } = table;
    if (space.custom)
      fail(`${what} steers in straight lines, so it needs continuous(), not customSpace().`);
    if (space.discrete) fail(`${what} needs a continuous() space, not a ${space.type}.`);
    const me = new SteeringContext(table, this.name);
    if (body.needsHeading && !me.headed)
      fail(`To be a ${body.name}, "${kind.name}" needs the field heading: 0.`);
    me.stopsAtEdges = space.wraps.includes(false) && space.width < Infinity && !body.needsHeading;
    const solid = table.located().radii !== undefined;
    me.uniform = body.uniform && !solid;
    me.isPlainMass = body.isPlainMass && !solid && !me.headed && !me.fields.acceleration.column;
    if (me.uniform) body.applyLimits(me);
    return me;
  }
}

/** Brakes a body that `navigate` has no route for, since it would otherwise coast through walls. */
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
