/**
 * The collision-free speed model of Tordeux, Chraibi and Seyfried (2016). A walker turns from bodies and
 * walls that are close, and goes no faster than keeps a time gap to whoever is then ahead.
 */
import { fail } from '../../base/errors.js';
import { checkArity, checkOptions } from '../../base/options.js';
import { STRIDE, type SolidLocator } from '../../world/internal.js';
import { Body, turnToward, type Limit } from './bodies.js';
import type { SteeringContext } from './context.js';
import { positive, Parameter } from './parameter.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { Moving } from './types.js';

export interface PedestrianOptions<F> {
  /** Its speed when nobody is ahead. The default is 1.34, an adult's in metres a second. */
  maxSpeed?: Limit<F>;
  /** The seconds that it keeps behind whoever is ahead. The default is 0.8, and less gives more flow. */
  timeGap?: Limit<F>;
  /** How fast its `heading` can change, in radians a second. By default there is no limit. */
  maxTurn?: Limit<F>;
}

/**
 * A person on foot, who steps round others and queues behind them. Its kind must be `solid`. It takes
 * up at once the velocity that its behaviour wants, and stands while that has no opinion.
 *
 * @example act(drive(pedestrian(), navigate(exit)))
 */
export function pedestrian<F extends Moving = Moving>(options: PedestrianOptions<F> = {}): Body<F> {
  checkArity(arguments, 1, 'pedestrian()', 'Give the behaviour to drive(body, behaviour).');
  const any = undefined;
  checkOptions(options, 'pedestrian()', { maxSpeed: any, timeGap: any, maxTurn: any });
  const { maxSpeed = 1.34, timeGap = 0.8, maxTurn } = options;
  const gap = new Parameter(timeGap, '"timeGap" of pedestrian()', positive);
  const walker = new SpeedModel();
  const respond = (me: SteeringContext, out: MutableVec3): number => {
    if (me.steers) walker.walk(me, out.copy(me.velocity).add(me.force, 1 / me.gain), gap.of(me));
    else out.set(0, 0, 0);
    return me.headed ? turnToward(me, out) : 0;
  };
  const limits = { maxSpeed, maxTurn, maxForce: Number.MAX_VALUE, reaction: LONGEST_STEP / 2 };
  return new Pedestrian('pedestrian()', limits, respond, false);
}

/** In seconds. With longer ticks walkers overshoot their turns, and the flow falls below that of people. */
const LONGEST_STEP = 0.1;
/** The seconds that behaviours such as `avoidAgents` look ahead. */
const HORIZON = 1;

class Pedestrian<F> extends Body<F> {
  override applyLimits(me: SteeringContext): void {
    const { kind, locator } = me.table;
    if (!locator?.radii)
      fail(
        `To be a pedestrian(), "${kind.name}" must be solid. ` +
          `Give the model solids: [solid(${kind.name}, { radius: 0.15 })].`,
      );
    if (me.step > LONGEST_STEP)
      fail(
        `pedestrian() needs a step of at most ${LONGEST_STEP} s, not ${me.step}. Give the model step: 0.05.`,
      );
    super.applyLimits(me);
    // This force is just enough to turn any velocity into any other in one reaction time.
    me.maxForce = (me.maxSpeed + Math.max(me.maxSpeed, me.velocity.length())) * me.gain || 1;
    me.horizon = HORIZON;
  }
}

/** How hard a body that it touches turns a walker, where the goal's pull is 1. */
const BODY_PUSH = 6;
/** The gap over which that falls by a factor of e, in radii. */
const BODY_RANGE = 2 / 3;
/** A wall's push is no more than the goal's, so the posts of a narrow door never hold anyone back. */
const WALL_PUSH = 1;
const WALL_RANGE = 2 / 15;
/** A push ends at this many ranges. */
const RANGES = 6;
/** The share of a push that is left when it comes from behind. */
const FROM_BEHIND = 0.8;
/** The share of a push that also turns a walker to its right: for one who comes the other way, and for any other. */
const PASSING = 1;
const SIDESTEP = 0.15;

class SpeedModel {
  private readonly ball = new Float64Array(4);
  private readonly normal = new MutableVec3();

  /** Replaces the velocity that a walker wants with the one that it takes. */
  walk(me: SteeringContext, velocity: MutableVec3, timeGap: number): void {
    const own = me.table.locator as SolidLocator;
    const wanted = velocity.length();
    if (!(wanted > 1e-9)) return void velocity.set(0, 0, 0);
    const speed = Math.min(wanted, me.maxSpeed);
    const way = velocity.scale(1 / wanted);
    const { ball } = this;
    ball[0] = me.position.x;
    ball[1] = me.position.y;
    const sight = Math.max(me.maxSpeed * timeGap, RANGES * BODY_RANGE * me.radius);
    for (const others of own.surroundings.kinds) {
      ball[3] = me.radius + others.largest + sight;
      others.around(ball, ball[3], others === own ? me.row : -1);
    }
    this.turnFromBodies(me, own, way);
    this.turnFromWall(me, own, way);
    // Where pushes nearly cancel it slows. At full speed, two at a door would step back and forth for ever.
    const agreement = Math.min(way.length(), 1);
    way.resize(1);
    way.scale(Math.min(speed * agreement, this.roomAhead(me, own, way) / timeGap));
  }

  private turnFromBodies({ radius }: SteeringContext, own: SolidLocator, way: MutableVec3): void {
    const { x: goalX, y: goalY } = way;
    const range = BODY_RANGE * radius;
    let x = goalX;
    let y = goalY;
    for (const { found, radii, velocities } of own.surroundings.kinds) {
      const { size, rows, offsets } = found;
      const theirs = velocities?.seen;
      for (let i = 0; i < size; i++) {
        const row = rows[i];
        const touching = radius + radii[row];
        const furthest = touching + RANGES * range;
        if (offsets[i * STRIDE + 3] > furthest * furthest) continue;
        const distance = Math.sqrt(offsets[i * STRIDE + 3]) || touching;
        const toX = offsets[i * STRIDE] / distance;
        const toY = offsets[i * STRIDE + 1] / distance;
        const inFront = (1 + toX * goalX + toY * goalY) / 2;
        const push =
          BODY_PUSH *
          decay((distance - touching) / range) *
          (FROM_BEHIND + (1 - FROM_BEHIND) * inFront);
        const oncoming =
          theirs !== undefined && theirs[2 * row] * goalX + theirs[2 * row + 1] * goalY < 0;
        const aside = oncoming ? PASSING : SIDESTEP;
        x -= push * (toX - aside * toY);
        y -= push * (toY + aside * toX);
      }
    }
    way.set(x, y, 0);
  }

  /** Only the nearest wall counts, so it does not matter how many pieces a wall is made of. */
  private turnFromWall({ radius }: SteeringContext, own: SolidLocator, way: MutableVec3): void {
    const { ball, normal } = this;
    const pieces = own.wallsNear(ball);
    const range = WALL_RANGE * radius;
    let least = radius + RANGES * range;
    let nearest = -1;
    for (let i = 0; i < pieces.length; i++) {
      const gap = pieces[i].gap(ball[0], ball[1], 0, normal);
      if (gap >= least) continue;
      least = gap;
      nearest = i;
    }
    if (nearest < 0) return;
    pieces[nearest].gap(ball[0], ball[1], 0, normal);
    way.add(normal, WALL_PUSH * decay((least - radius) / range));
  }

  /** The gap to the nearest body that going along `way` would meet. */
  private roomAhead({ radius }: SteeringContext, own: SolidLocator, { x, y }: MutableVec3): number {
    let room = Infinity;
    for (const { found, radii } of own.surroundings.kinds) {
      const { size, rows, offsets } = found;
      for (let i = 0; i < size; i++) {
        const toX = offsets[i * STRIDE];
        const toY = offsets[i * STRIDE + 1];
        const touching = radius + radii[rows[i]];
        if (Math.abs(toX * y - toY * x) < touching && toX * x + toY * y > 0)
          room = Math.min(room, Math.sqrt(offsets[i * STRIDE + 3]) - touching);
      }
    }
    return Math.max(room, 0);
  }
}

/** Close to e⁻ˣ, as (1 − x/256)²⁵⁶, at a fraction of the cost. */
function decay(x: number): number {
  const base = 1 - x / 256;
  const fourth = base * base * (base * base);
  const sixteenth = fourth * fourth * (fourth * fourth);
  const sixtyFourth = sixteenth * sixteenth * (sixteenth * sixteenth);
  return sixtyFourth * sixtyFourth * (sixtyFourth * sixtyFourth);
}
