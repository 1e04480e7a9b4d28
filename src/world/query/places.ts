/** The places around an asker, and the way to them. */
import { fail, inRange, trueOrFalse } from '../../base/errors.js';
import { callable, checkOptions } from '../../base/options.js';
import { add, dot, length, type Vec2, type Vector } from '../../base/vec.js';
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

/** The place with the greatest score. Of equals it takes the nearest, and of those a random one. */
export function bestPlaceNear(
  search: Search,
  radius: number,
  score: (place: Place) => number,
  options?: { empty?: boolean },
): Place | undefined {
  const space = cellsOf(search.space, 'bestPlaceNear');
  callable(score, 'The score of bestPlaceNear()');
  if (options) checkOptions(options, 'bestPlaceNear()', { empty: trueOrFalse });
  const { scope } = search;
  const counts = options?.empty ? scope.occupied().counts : undefined;
  // `score` may ask queries of its own, which reuse the search.
  const centre = space.cellAt(search.origin());
  const steps = space.around(search.origin(), inRange(radius, 'A radius', 0));
  const from = space.placeOf(centre);
  let best = -1;
  let top = -Infinity;
  let nearest = Infinity;
  let equals = 0;
  for (let i = 0; i < steps.length; i++) {
    const cell = centre + steps[i];
    if (counts && counts[cell] > 0) continue;
    const place = space.placeOf(cell);
    if (!isOpen(space, place)) continue;
    const value = score(place);
    if (value < top) continue;
    if (typeof value !== 'number' || value !== value) inRange(value, "A place's score", -Infinity);
    const way = straightWay(space, from, place);
    if (value > top || way < nearest) {
      top = value;
      nearest = way;
      equals = 0;
    }
    if (way === nearest && (equals++ === 0 || scope.random.int(equals) === 0)) best = cell;
  }
  return best < 0 ? undefined : space.placeOf(best);
}

/** A measure that grows with the straight distance, or on a graph with the links between. */
function straightWay(space: Space, from: Place, to: Place): number {
  if (typeof from === 'number') return space.distance(from, to);
  const offset = space.offset(from, to as Vector);
  // Between hexagons the square is a whole number, but for rounding.
  return Math.round(dot(offset, offset));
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

/** Where `distance` along the route from one place to another leads. */
export function advance(
  space: Space,
  from: Place,
  to: Place,
  distance: number,
): { place: Place; arrived: boolean } {
  let left = distance;
  let place = from;
  const route = space.terrain?.waypoints
    ? space.terrain.waypoints(from as Vector, to as Vector)
    : space.route(from, to);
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

const isOpen = (space: Space, place: Place): boolean => !space.terrain?.contains?.(place as Vec2);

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
