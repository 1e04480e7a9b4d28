import type { Recall } from '../../../streams/operators/decider-state.js';
import { fail, show, trueOrFalse } from '../../../base/errors.js';
import { checkOptions, nameList } from '../../../base/options.js';
import { add, type Vector } from '../../../base/vec.js';
import { explain, inspected } from '../../../streams/chain/inspection.js';
import { exactly, type SolidLocator } from '../../../world/internal.js';
import { memory } from '../../../world/memory.js';
import type { Obstacles } from '../../../world/terrain/obstacles.js';
import { steeringBehaviour, type Kernel } from '../behaviour.js';
import type { SteeringContext } from '../context.js';
import { positive, size } from '../parameter.js';
import { findTarget } from '../targets.js';
import { MutableVec3 } from '../mutable-vec3.js';
import type { Moving, Steering, SteeringState, Target } from '../types.js';
import { ARRIVE, arriveAt, type ArriveOptions } from './tracking.js';

export interface NavigateOptions extends ArriveOptions {
  /** How near a waypoint counts as reaching it. The default is the body's radius. */
  reach?: number;
  /** How far its route stays from obstacles. The default is the terrain's, or a solid body's radius if that is more. */
  clearance?: number;
  /** The closed doors that it plans through, and opens as it comes to them: their names, or `true` for all. */
  opens?: boolean | readonly string[];
}

const NO_ROUTE: readonly Vector[] = Object.freeze([]);
const planned = memory<readonly Vector[]>('navigate.route', []);
/** When a search last found no way. Such a search costs the most, so it is not repeated at once. */
const refused = memory('navigate.refused', -Infinity);
/** The revision of the terrain that it last planned for. */
const plannedRevision = memory('navigate.revision', 0);

const navigateState = (recall: Recall): SteeringState['navigate'] => ({ route: recall(planned) });

/** A solid body cannot stray through a wall, so it looks for its waypoint only this often, in seconds. */
const SIGHT_INTERVAL = 0.5;
/** The share of its radius that must be clear on the way to a waypoint. A solid body slides round a smaller overlap. */
const CLEAR_SHARE = 0.9;

const goal = new MutableVec3();
const leg = new MutableVec3();

/**
 * Goes to a target by the terrain's route, slowing for corners, and rests on it. It plans again
 * when the target moves, the terrain changes or the next waypoint is out of sight. With no way it
 * stops, unless a `priority` has another behaviour to turn to.
 */
export function navigate<F extends Moving, In>(
  target: Target<F, In>,
  options: NavigateOptions = {},
): Steering<F, In> {
  checkOptions(options, 'navigate()', {
    ...ARRIVE,
    reach: positive,
    clearance: size,
    opens: (doors: never, what) => (Array.isArray(doors) ? nameList : trueOrFalse)(doors, what),
  });
  const { reach, slowing = 0, tolerance = 0 } = options;
  const find = findTarget(target, 'navigate()');
  const navigator = new Navigator(options);
  const kernel: Kernel = (me, out) => {
    const found = find(me);
    if (!found) {
      if (me.space.terrain) me.idle = true;
      return false;
    }
    const near = reach ?? me.radius;
    const route = navigator.routeFor(me, out.copy(found.offset), near);
    if (route.length === 0) return noRoute(me);
    if (route.length === 1) return arriveAt(me, out, slowing, tolerance);
    const distance = me.relate(out.read(route[0])).length();
    return me.reach(out.resize(Math.min(me.maxSpeed, (distance + 2 * near) / me.slowing)));
  };
  return steeringBehaviour('navigate', kernel, { state: navigateState });
}

/** The waypoint that `navigate` last steered this agent for, if any. It makes no memory for a kind that has none. */
export const nextWaypoint = (me: SteeringContext): Vector | undefined =>
  me.table.memories.named(planned.name) && planned.get(me.self)[0];

class Navigator {
  /** The terrain with its doors open, and the arrangement that this was made from. */
  #opened: { from: object; terrain: Obstacles } | undefined;

  constructor(private readonly options: NavigateOptions) {}

  /** What is left of the agent's route to the end of `offset`. It is empty if there is no way. */
  routeFor(me: SteeringContext, offset: MutableVec3, near: number): readonly Vector[] {
    const { self } = me;
    const terrain = exactly(me.space.terrain);
    const map = terrain && this.#mapOf(terrain);
    const kept = planned.get(self);
    const revision = terrain ? terrain.revision : 0;
    const changed = revision > 0 && plannedRevision.get(self) !== revision;
    const solid = me.table.locator?.radii !== undefined;
    const checking = solid && checksSight(me);
    const sweptRadius = solid ? CLEAR_SHARE * me.radius : 0;
    let route = kept;
    goal.copy(me.position).add(offset);
    if (
      changed ||
      route.length === 0 ||
      me.shorten(leg.read(route[route.length - 1]).add(goal, -1)).length() >
        Math.max(near, 0.1 * offset.length()) ||
      ((checking || !solid) && !this.#sees(me, map, route[0], sweptRadius))
    ) {
      if (self.world.time < refused.get(self) + me.horizon && !changed) return NO_ROUTE;
      if (changed) plannedRevision.set(self, revision);
      route = this.#plan(me, map, goal.plain(me.is3D), solid) ?? NO_ROUTE;
      if (route.length === 0) refused.set(self, self.world.time);
    }
    const skip = Math.max(near, me.velocity.length() * me.step);
    let passed = 0;
    for (; passed < route.length - 1; passed++) {
      const next = route[passed + 1];
      const reached = me.relate(leg.read(route[passed])).length() < skip;
      const due = reached || ((solid || me.jostled) && isPast(me, leg, next));
      // It skips a waypoint when it can see the next. Otherwise a crowd would use only the sides of a door.
      if (!(due || checking) || !this.#sees(me, map, next, due ? sweptRadius : me.radius)) break;
    }
    if (passed > 0) route = route.slice(passed);
    if (route !== kept) planned.set(self, route);
    if (map !== terrain && route.length > 0) this.#openAhead(me, terrain as Obstacles, route);
    return route;
  }

  #plan(
    me: SteeringContext,
    map: Obstacles | undefined,
    to: Vector,
    solid: boolean,
  ): readonly Vector[] | undefined {
    const { clearance, opens } = this.options;
    const from = me.position.plain(me.is3D);
    if (map && solid && clearance === undefined)
      return (me.table.locator as SolidLocator).route(me.row, map, from, to);
    if (map) return map.route(from, to, clearance ?? roomFor(me, map));
    if (me.space.terrain && (clearance !== undefined || opens))
      fail('"clearance" and "opens" of navigate() need a terrain of obstacles() or level().');
    return me.self.routeTo(to);
  }

  #sees(me: SteeringContext, map: Obstacles | undefined, point: Vector, radius: number): boolean {
    if (!map) return me.self.sees(point);
    const distance = me.relate(leg.read(point)).length();
    const hit = map.raycast(me.position, leg.add(me.position), radius);
    return !hit || hit.distance >= distance - radius;
  }

  /** The terrain as this agent plans on it. */
  #mapOf(terrain: Obstacles): Obstacles {
    const { opens } = this.options;
    if (!opens) return terrain;
    const from = terrain.arrangement;
    if (this.#opened?.from !== from)
      this.#opened = { from, terrain: terrain.withOpen(opens === true ? undefined : opens) };
    return this.#opened.terrain;
  }

  /** Opens the door, if any, that the body is about to meet along its route. */
  #openAhead(me: SteeringContext, terrain: Obstacles, route: readonly Vector[]): void {
    const { opens } = this.options;
    let left = 2 * (me.radius + me.velocity.length() * me.step);
    let from = me.position.plain(me.is3D);
    for (let i = 0; i < route.length && left > 0; i++) {
      const length = leg.read(me.space.offset(from, route[i])).length();
      const to = add(from, leg.limit(left));
      const hit = terrain.raycast(from, to);
      const shapes = hit ? terrain.near(hit.point, 1e-6).map(({ shape }) => shape) : [];
      for (const door of hit ? terrain.doors : [])
        if (door.shapes.some((shape) => shapes.includes(shape)))
          if (opens === true || (opens as string[]).includes(door.name)) terrain.open(door);
      left -= length;
      from = to;
    }
  }
}

/** The clearance to plan with: the terrain's own, or the body's radius as far as the level's corridors allow. */
const roomFor = (me: SteeringContext, { clearance, blueprint }: Obstacles): number =>
  Math.max(clearance, Math.min(me.radius, blueprint.spareRoom ?? 0));

/** Whether this agent checks its line of sight in this tick. The checks are staggered by id, so that each tick costs the same. */
function checksSight({ table, row, step }: SteeringContext): boolean {
  return (table.turn.store.tick + table.ids.data[row]) % Math.ceil(SIGHT_INTERVAL / step) === 0;
}

/** Whether a crowd has pushed the body beyond the waypoint at `offset`, toward the one after. */
function isPast(me: SteeringContext, { x, y }: MutableVec3, next: Vector): boolean {
  const onward = me.relate(leg.read(next));
  return x * (onward.x - x) + y * (onward.y - y) < 0;
}

/** Marks the body as having no route, and says why to whoever is inspecting it. */
function noRoute(me: SteeringContext): false {
  me.lost = true;
  if (inspected()) {
    const to = goal.plain(me.is3D);
    const where = Object.values(to).map((at: number) => show(+at.toPrecision(4)));
    const why = me.space.terrain?.contains?.(to)
      ? 'it is inside an obstacle'
      : 'every way is closed, or too narrow';
    const summary = `navigate has no route to (${where.join(', ')}): ${why}`;
    explain({
      by: 'steering',
      name: me.name,
      summary,
      detail: { behaviour: 'navigate', goal: to },
    });
  }
  return false;
}
