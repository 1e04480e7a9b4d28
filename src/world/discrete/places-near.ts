/** The cells or nodes around an asker. */
import { inRange } from '../../base/errors.js';
import type { Vector } from '../../base/vec.js';
import { isOpen } from '../query/places.js';
import type { Search } from '../query/search.js';
import type { Discrete } from '../space/discrete.js';
import type { Place } from '../space/space.js';

export function placesNear(search: Search, radius: number): Place[] {
  const point = search.origin();
  const space = search.space as Discrete;
  const centre = space.cellAt(point);
  const steps = space.around(point, inRange(radius, 'A radius', 0));
  const places = new Array<Place>(steps.length);
  for (let i = 0; i < steps.length; i++) places[i] = space.placeOf(centre + steps[i]);
  return places;
}

export function randomPlaceNear(search: Search, radius: number): Place {
  const point = search.origin();
  const space = search.space as Discrete;
  return space.placeOf(space.cellAt(point) + space.randomStep(point, radius, search.scope.random));
}

/** A few blind draws usually succeed, whatever the radius. Only then are all the cells listed. */
export function randomEmptyPlaceNear(search: Search, radius: number): Place | undefined {
  const point = search.origin();
  const space = search.space as Discrete;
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

/** The mean of the results' cells, each counted the short way from the asker. It may lie between cells. */
export function meanCell(search: Search): Vector {
  const { space, ball } = search;
  const { rows, size } = search.results;
  const [x, y, z = 0] = space.origin.map((_, axis) => {
    let sum = 0;
    for (let i = 0; i < size; i++) {
      const { seen, width } = search.tableAt(i).located().column;
      sum += space.shortest(seen[rows[i] * width + axis] - ball[axis], space.periods[axis]);
    }
    return size > 0 ? space.fitAxis(ball[axis] + sum / size, axis) : 0;
  });
  return space.placeAt(x, y, z) as Vector;
}
