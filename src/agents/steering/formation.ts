import { munkres } from 'munkres';
import { fail, show } from '../../base/errors.js';
import { cos, sin } from '../../base/math.js';
import { dot, subtract, type Vector } from '../../base/vec.js';
import type { World } from '../../world/agent.js';
import { checkOptions } from '../../base/options.js';
import { holdOffset } from './behaviours/tracking.js';
import { steeringBehaviour } from './behaviour.js';
import { directionOf, type SteeringContext } from './context.js';
import type { FoundTarget } from './found-target.js';
import type { Pattern } from './patterns.js';
import { finite, Parameter, size } from './parameter.js';
import { findTarget } from './targets.js';
import { MutableVec3 } from './mutable-vec3.js';
import type { Given, Moving, Neighbours, Steering, Target, Thing } from './types.js';

/** Gives each member, in order of id, the number of a slot. Both are offsets from the anchor. */
export type Assignment = (members: readonly Vector[], slots: readonly Vector[]) => number[];

export interface FormationOptions<F, In> {
  /** The others who take slots, such as `near(soldier, { same: 'team' })`. */
  members: Neighbours<F, In, Thing & { readonly id: number }>;
  /** The default is `byDistance`. */
  assign?: Assignment;
  /** The anchor's own way, the way from the members to the anchor, or an angle. */
  facing?: 'anchor' | 'approach' | number;
  /** Multiplies the pattern, so that it can open and close. The default is 1. */
  scale?: Given<number, F, In>;
}

/**
 * Keeps a slot in a pattern about an anchor: a leader, a quarry or a point. An agent that is
 * itself the anchor has no opinion. Slots are assigned once a tick, so the pattern closes its gaps.
 *
 * @example formation(nearest(captain), wedge(3), { members: near(soldier, { same: 'team' }) })
 */
export function formation<F extends Moving, In>(
  anchor: Target<NoInfer<F>, NoInfer<In>>,
  pattern: Pattern,
  options: FormationOptions<NoInfer<F>, NoInfer<In>>,
): Steering<F, In>;
export function formation<F extends Moving, In>(
  anchor: Target<F, In>,
  pattern: Pattern,
  options: FormationOptions<F, In>,
): Steering<F, In>;
export function formation(
  anchor: Target<Moving, unknown>,
  pattern: Pattern,
  options: FormationOptions<Moving, unknown>,
): Steering {
  const below = undefined;
  checkOptions(options, 'formation()', {
    members: below,
    assign: below,
    facing: below,
    scale: below,
  });
  const { members, assign = byDistance, facing = pattern?.facing ?? 'anchor' } = options;
  for (const [name, part] of Object.entries({ pattern, members, assign }))
    if (typeof part !== 'function')
      fail(`The ${name} of formation() must be a function, not ${show(part)}.`);
  if (facing !== 'anchor' && facing !== 'approach')
    finite(facing, '"facing" of formation(), unless it is "anchor" or "approach",');
  const scale = new Parameter(options.scale ?? 1, '"scale" of formation()', size);
  const find = findTarget(anchor, 'formation()');
  /** For each run, where from the anchor each agent belongs in the present tick. */
  const assigned = new WeakMap<World, { tick: number; slots: Map<number, MutableVec3> }>();

  /** Gives a slot to this agent, and to each of its fellow members that has none yet. */
  function assignSlots(
    me: SteeringContext,
    found: FoundTarget,
    slots: Map<number, MutableVec3>,
    times: number,
  ): void {
    const { offset, velocity, thing } = found;
    const centre = new MutableVec3().copy(me.position).add(offset);
    const forward = directionOf(velocity, thing, new MutableVec3());
    const { self } = me;
    const others = members(self, me.input);
    const team = [
      self,
      ...others.filter(({ id }) => id !== self.id && id !== thing?.id && !slots.has(id)),
    ]
      .map(({ id, position }) => ({
        id,
        at: me.shorten(new MutableVec3().read(position).add(centre, -1)),
      }))
      .sort((a, b) => a.id - b.id);
    if (typeof facing === 'number') forward.set(cos(facing), sin(facing), 0);
    else if (facing === 'approach')
      directionOf(
        team.reduce((sum, { at }) => sum.add(at, -1), new MutableVec3()),
        thing,
        forward,
      );
    const places = team.map((_, slot) =>
      new MutableVec3().read(pattern(slot, team.length)).orient(forward),
    );
    const chosen = assign(
      team.map(({ at }) => at.plain(me.is3D)),
      places.map((place) => new MutableVec3().copy(place, times || 1).plain(me.is3D)),
    );
    team.forEach(({ id }, i) =>
      slots.set(id, places[chosen[i]] ?? fail(`"assign" of formation() gave member ${i} no slot.`)),
    );
  }

  return steeringBehaviour('formation', (me, out) => {
    const times = scale.of(me);
    const found = find(me);
    const { id, world } = me.self;
    if (!found || found.thing?.id === id) return false;
    let now = assigned.get(world);
    if (now?.tick !== world.tick)
      assigned.set(world, (now = { tick: world.tick, slots: new Map() }));
    if (!now.slots.has(id)) assignSlots(me, found, now.slots, times);
    out.copy(found.offset).add(now.slots.get(id) as MutableVec3, times);
    return holdOffset(me, me.shorten(out), found.velocity);
  });
}

const MAX_MATCHED = 1000;

/** The slots with the least total of squared distances, by the Hungarian method, so that members' ways seldom cross. */
export const byDistance: Assignment = (members, slots) => {
  if (members.length > MAX_MATCHED)
    fail(`byDistance places ${MAX_MATCHED} members at most. For more, use assign: inOrder.`);
  const costs = members.map((member) =>
    slots.map((slot) => {
      const way = subtract(slot, member);
      return dot(way, way);
    }),
  );
  const chosen: number[] = [];
  for (const [member, slot] of munkres(costs)) chosen[member] = slot;
  return chosen;
};

/** The first slot for the lowest id, and so on. */
export const inOrder: Assignment = (members) => members.map((_, i) => i);
