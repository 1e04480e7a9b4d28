/** Questions about the places around a point, whoever is on them. */
import { fail, inRange } from './errors.js';
import { Discrete } from './space/discrete.js';
import type { Place, Space } from './space/space.js';
import { activeStore } from './turn.js';
import { add, length, type Vector } from './vec.js';

export function placesNear(point: Float64Array, radius: number): Place[] {
  const space = cellsOf(activeStore('placesNear').space, 'placesNear');
  const centre = space.cellAt(point);
  const steps = space.around(point, inRange(radius, 'A radius', 0));
  return Array.from(steps, (step) => space.placeOf(centre + step));
}

export function randomPlaceNear(point: Float64Array, radius: number): Place {
  const { space, random } = activeStore('randomPlaceNear');
  if (!(radius >= 0)) inRange(radius, 'A radius', 0);
  if (!space.discrete) return randomPointNear(point, radius);
  const cells = space as Discrete;
  const steps = cells.around(point, radius);
  const step = steps.length > 0 ? steps[random.int(steps.length)] : 0;
  return cells.placeOf(cells.cellAt(point) + step);
}

export function sees(from: Vector, offset: Vector): boolean {
  const hit = activeStore('sees').space.terrain?.raycast(from, add(from, offset));
  return !hit || hit.distance >= length(offset);
}

export function cellsOf(space: Space, what: string): Discrete {
  if (space instanceof Discrete) return space;
  return fail(`${what} needs cells. Give the model a grid() or a graph() as its space.`);
}

function randomPointNear(point: Float64Array, radius: number): Place {
  const { space, random } = activeStore('randomPlaceNear');
  const draw = (): number => random.between(-1, 1);
  let step: Vector;
  do step = { x: draw(), y: draw(), z: space.dimensions > 2 ? draw() : 0 };
  while (length(step) > 1);
  [step.x, step.y, step.z ?? 0].forEach((part, axis) => (point[axis] += part * radius));
  space.fit(point);
  return space.placeAt(point[0], point[1], point[2]);
}
