/** Places: that of an agent, random ones, and those along a route. */
import { fail } from '../../base/errors.js';
import type { Vec2, Vector } from '../../base/vec.js';
import type { Discrete } from '../space/discrete.js';
import type { Place, Space } from '../space/space.js';
import type { Scope } from './search.js';

const MAX_DRAWS = 100_000;

/** A place, or anything that has one. */
export type Located = Place | { readonly position: Place };

export function placeOf(located: Located): Place {
  return (located as { position?: Place } | undefined)?.position ?? (located as Place);
}

/** A random place outside any obstacle. With `empty` it has no agent, and there may be none. */
export function randomPlace(
  scope: Scope,
  empty: boolean,
  area: Pick<Space, 'randomPlace'> = scope.space,
): Place | undefined {
  const { space, random } = scope;
  for (let tries = 0; tries < MAX_DRAWS; tries++) {
    const cell = empty ? scope.occupied().randomEmpty(random) : undefined;
    if (empty && cell === undefined) return undefined;
    const place = cell === undefined ? area.randomPlace(random) : (space as Discrete).placeOf(cell);
    if (isOpen(space, place)) return place;
  }
  return fail(
    `${MAX_DRAWS} random places were all inside obstacles. Leave more room, or give a position.`,
  );
}

/** Where `distance` along a route from a place leads. */
export function advance(
  space: Space,
  from: Place,
  route: Iterable<Place> | undefined,
  distance: number,
): { place: Place; arrived: boolean } {
  let left = distance;
  let place = from;
  for (const next of route ?? []) {
    const leg = space.distance(place, next);
    if (leg > left) {
      if (!space.discrete)
        place = space.reach(
          place as Vector,
          space.offset(place as Vector, next as Vector),
          left / leg,
        );
      return { place, arrived: false };
    }
    left -= leg;
    place = next;
  }
  return { place, arrived: route !== undefined };
}

export const isOpen = (space: Space, place: Place): boolean =>
  !space.terrain?.contains?.(place as Vec2);
