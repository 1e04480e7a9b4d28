/** The places around an asker, and the way to them. */
import { fail, inRange } from '../../base/errors.js';
import { add, length, type Vec2, type Vector } from '../../base/vec.js';
import { cellsOf, type Discrete } from '../space/discrete.js';
import type { Place, Space } from '../space/space.js';
import type { Scope, Search } from './search.js';

const MAX_DRAWS = 100_000;

/** A place, or anything that has one. */
export type Located = Place | { readonly position: Place };

export function placeOf(located: Located): Place {
  return (located as { position?: Place } | undefined)?.position ?? (located as Place);
}

export function placesNear(search: Search, radius: number): Place[] {
  const point = search.origin();
  const space = cellsOf(search.space, 'placesNear');
  const centre = space.cellAt(point);
  const steps = space.around(point, inRange(radius, 'A radius', 0));
  const places = new Array<Place>(steps.length);
  for (let i = 0; i < steps.length; i++) places[i] = space.placeOf(centre + steps[i]);
  return places;
}

export function randomPlaceNear(search: Search, radius: number): Place {
  const point = search.origin();
  if (typeof radius !== 'number' || !(radius >= 0)) inRange(radius, 'A radius', 0);
  if (!search.space.discrete) return randomPointNear(search, radius);
  const space = search.space as Discrete;
  return space.placeOf(space.cellAt(point) + space.randomStep(point, radius, search.scope.random));
}

/** A few blind draws usually succeed, whatever the radius. Only then are all the cells listed. */
export function randomEmptyPlaceNear(search: Search, radius: number): Place | undefined {
  const point = search.origin();
  const space = cellsOf(search.space, 'randomEmptyPlaceNear');
  const { counts } = search.scope.occupied();
  const { random } = search.scope;
  const centre = space.cellAt(point);
  const isFree = (step: number): boolean =>
    step !== 0 && counts[centre + step] === 0 && isOpen(space, space.placeOf(centre + step));
  inRange(radius, 'A radius', 0);
  for (let tries = 0; tries < 8; tries++) {
    const step = space.randomStep(point, radius, random);
    if (isFree(step)) return space.placeOf(centre + step);
  }
  const free = space.around(point, radius).filter(isFree);
  return free.length > 0 ? space.placeOf(centre + free[random.int(free.length)]) : undefined;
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
        place = add(place as Vector, space.offset(place as Vector, next as Vector), left / leg);
      return { place, arrived: false };
    }
    left -= leg;
    place = next;
  }
  return { place, arrived: route !== undefined };
}

export const isOpen = (space: Space, place: Place): boolean =>
  !space.terrain?.contains?.(place as Vec2);

function randomPointNear({ ball: point, space, scope }: Search, radius: number): Place {
  const { random } = scope;
  const draw = (): number => random.between(-1, 1);
  let step: Vector;
  do step = { x: draw(), y: draw(), z: space.dimensions > 2 ? draw() : 0 };
  while (length(step) > 1);
  point[0] += step.x * radius;
  point[1] += step.y * radius;
  point[2] += (step.z ?? 0) * radius;
  space.fit(point);
  return space.placeAt(point[0], point[1], point[2]);
}
