/** Moves that take more than writing a position. */
import { fail, inRange, show } from '../../base/errors.js';
import { refusePromise } from '../../base/plain.js';
import type { Vector } from '../../base/vec.js';
import type { FieldSpec } from '../fields.js';
import { advance } from '../query/places.js';
import type { Discrete } from '../space/discrete.js';
import type { Place } from '../space/space.js';
import type { NumberColumn } from '../storage/column.js';
import { keptRoute } from '../storage/kept-route.js';
import type { Handle, LiveTable } from './live-table.js';
import type { Arrival, Turn } from './turn.js';

export type Arrived = Arrival<LiveTable>['arrived'];

/** Moves an agent, and has `arrived` called if the move holds. */
export function moveThen(table: LiveTable, row: number, place: Place, arrived: Arrived): void {
  if (typeof arrived !== 'function')
    fail(
      `moveTo() takes a place, such as { x, y }, and then perhaps a function, not ${show(arrived)}.`,
    );
  const { space, turn } = table;
  const locator = table.located();
  const point = space.readGoal(place, new Float64Array(3));
  if (table.sequential && locator.exclusive) {
    const cell = (space as Discrete).cellAt(point);
    if (turn.occupied().counts[cell] > 0 && cell !== locator.cellOf(row, locator.column.data))
      return;
  }
  locator.moveTo(row, place);
  if (!table.sequential) turn.defer(turn.arrivals, { table, row, point, arrived });
  else if (isAt(table, row, point)) refusePromise(arrived(table.handle(row) as never));
}

const now = new Float64Array(3);

const isAt = (table: LiveTable, row: number, point: Float64Array): boolean =>
  table.pointOf(row, now).every((at, axis) => at === point[axis]);

/** Calls back the agents that are where their moves took them, in an order that the seed draws. */
export function settleArrivals(
  turn: Turn<LiveTable>,
  open: (table: LiveTable, row: number) => Handle,
): void {
  const held = turn.arrivals.splice(0).filter(({ table, row, point }) => isAt(table, row, point));
  for (const { table, row, arrived } of turn.store.streams.named('arrivals').shuffled(held))
    if (!table.dead[row]) refusePromise(arrived(open(table, row) as never));
}

/** The part of a step between cells that an agent has covered. It is a memory, so it resumes. */
const UNDER_WAY: FieldSpec = Object.freeze({ type: 'number', default: 0 });

function routeOf(
  table: LiveTable,
  row: number,
  from: Place,
  to: Place,
): Iterable<Place> | undefined {
  const { space } = table;
  const { terrain } = space;
  const ends = [from, to] as [Vector, Vector];
  if (terrain?.keepsRoutes && !space.discrete)
    return keptRoute(table, row, ends, terrain, () => terrain.route(...ends));
  return terrain?.waypoints ? terrain.waypoints(...ends) : space.route(from, to);
}

/** Goes up to `distance` along the route to `goal`, and says whether it is there. */
export function moveToward(table: LiveTable, row: number, goal: Place, distance: number): boolean {
  const { space } = table;
  const from = table.search(row).place();
  inRange(distance, 'The distance to move', 0);
  const locator = table.located();
  if (locator.moveToward) return locator.moveToward(row, goal, distance);
  const parts =
    space.discrete && distance % 1 > 0
      ? (table.memories.named('moveToward', UNDER_WAY) as NumberColumn)
      : undefined;
  // Ten tenths must make a step, though they add up to a little less.
  const total = parts ? parts.data[row] + distance + 1e-9 : distance;
  const { place, arrived } = advance(space, from, routeOf(table, row, from, goal), total);
  locator.moveTo(row, place);
  parts?.putNumber(row, arrived ? 0 : Math.max(0, (total % 1) - 1e-9));
  return arrived;
}
