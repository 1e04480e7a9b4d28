import type { Agent } from '../../world/agent.js';
import { fail, show } from '../../world/errors.js';
import { checkPoint } from '../../world/terrain/shapes.js';
import type { Vector } from '../../world/vec.js';
import { current, type Mover, type Sighting } from './mover.js';
import { Triple } from './triple.js';
import type { Thing } from './types.js';

/** Finds a target for this turn. The sighting is `me.target`, so the next one replaces it. */
export type Finder = (me: Mover) => Sighting | undefined;

const finders = new WeakMap<object, Finder>();

/** The finder of any target. It reads the target's velocity only if it is wanted `moving`. */
export function finderOf(target: unknown, what: string, moving = false): Finder {
  if (typeof target === 'function') {
    const find = target as (self: unknown, input: unknown) => Vector | Thing | null | undefined;
    return (
      finders.get(target) ??
      ((me) => {
        const found = find(me.self, me.input);
        return found === undefined || found === null ? undefined : sight(me, found, what, moving);
      })
    );
  }
  const given = target as Thing | undefined;
  if (!(given?.position ?? (target as Vector | undefined)?.x !== undefined)) refuse(what, target);
  const place = new Triple().read(
    checkPoint(given?.position ?? (target as Vector), `The target of ${what}`),
  );
  if (given?.position) return (me) => sight(me, given, what, moving);
  return (me) => {
    const { target } = me;
    me.relate(target.offset.copy(target.place.copy(place)));
    target.velocity.set(0, 0, 0);
    target.thing = undefined;
    return target;
  };
}

/** A finder as a target that any behaviour, built-in or not, can be given. */
export function targetOf<F, In>(
  finder: Finder,
  what: string,
): (self: Agent<F>, input: In) => Thing | undefined {
  const target = (): Thing | undefined => {
    const me = current(what);
    const found = finder(me);
    if (!found) return undefined;
    const position = new Triple().copy(me.position).add(found.offset).plain(me.solid);
    return { position, velocity: found.velocity.plain(me.solid) };
  };
  finders.set(target, finder);
  return target;
}

function sight(me: Mover, found: Vector | Thing, what: string, moving: boolean): Sighting {
  const { target } = me;
  const { position } = found as Partial<Thing>;
  const { x, y, z } = target.place.read(position ?? (found as Vector));
  if (!Number.isFinite(x + y + z)) refuse(what, found);
  me.relate(target.offset.copy(target.place));
  target.thing = position && (found as Thing);
  const velocity = moving ? target.thing?.velocity : undefined;
  if (velocity) target.velocity.read(velocity);
  else target.velocity.set(0, 0, 0);
  return target;
}

function refuse(what: string, target: unknown): never {
  return fail(
    `The target of ${what} must be a finite point, something with a position, or a function ` +
      `that finds one, such as nearest(kind). It is ${show(target)}.`,
  );
}
