import { fail, show } from '../../../base/errors.js';
import { atan2, TAU } from '../../../base/math.js';
import type { Sighting } from '../sighting.js';
import type { Library, MAPPINGS } from './library.js';

/** The part of a library that turns sightings into states. */
export type StateMapping<S extends Sighting = Sighting> = Pick<
  Library<S>,
  (typeof MAPPINGS)[number]
>;

/** The function that gives a sighting's state, or `undefined` for a sighting that has none. */
export function mapperOf<S extends Sighting>({
  stateOf,
  places,
  cell,
  sectors,
}: StateMapping<S>): (seen: S, before: S | undefined) => string | number | undefined {
  if (stateOf) return (seen, before) => checked(stateOf(seen, before), seen);
  const points = Object.entries(places ?? {});
  return (seen, before) => {
    const mapped =
      (places ?? cell ?? sectors) && (seen.position ?? (sectors && seen.heading)) !== undefined;
    if (seen.state !== undefined && !mapped) return checked(seen.state, seen);
    if (places) return nearest(points, positionOf(seen));
    if (cell) {
      const { x, y, z } = positionOf(seen);
      const square = `${Math.floor(x / cell)},${Math.floor(y / cell)}`;
      return z === undefined ? square : `${square},${Math.floor(z / cell)}`;
    }
    if (sectors) return sectorOf(seen, before, sectors);
    return fail(
      `Agent ${seen.agent} was seen with no state. Give it one, or map positions to states with ` +
        '"places", "cell" or "sectors" in the library.',
    );
  };
}

/** A state becomes a name, so anything else would pass for one called "null" or "[object Object]". */
function checked(state: unknown, { agent }: Sighting): string | number | undefined {
  if (state === undefined || state === null) return undefined;
  if (typeof state === 'boolean' || Array.isArray(state)) return String(state);
  return typeof state === 'string' || Number.isFinite(state)
    ? (state as string | number)
    : fail(`The state of agent ${agent} must be a name or a number, not ${show(state)}.`);
}

type Position = NonNullable<Sighting['position']>;

function positionOf({ agent, position }: Sighting): Position {
  return position && Number.isFinite(position.x) && Number.isFinite(position.y)
    ? position
    : fail(`Agent ${agent} was seen with no state, and no position with numbers x and y.`);
}

function nearest(points: [string, readonly number[]][], { x, y, z = 0 }: Position): string {
  let [best, least] = [0, Infinity];
  for (let i = 0; i < points.length; i++) {
    const at = points[i][1];
    const [dx, dy, dz] = [at[0] - x, at[1] - y, (at[2] ?? z) - z];
    const square = dx * dx + dy * dy + dz * dz;
    if (square < least) [best, least] = [i, square];
  }
  return points[best][0];
}

function sectorOf(
  seen: Sighting,
  before: Sighting | undefined,
  sectors: number,
): string | undefined {
  let { heading } = seen;
  if (heading === undefined) {
    const to = positionOf(seen);
    const from = before?.position;
    if (!from) return undefined;
    if (to.x === from.x && to.y === from.y) return 'still';
    heading = atan2(to.y - from.y, to.x - from.x);
  }
  if (!Number.isFinite(heading)) fail(`Agent ${seen.agent}'s heading is ${heading}. Give radians.`);
  return String(((Math.round((heading / TAU) * sectors) % sectors) + sectors) % sectors);
}
