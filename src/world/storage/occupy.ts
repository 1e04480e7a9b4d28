/** Keeping count of the agents in each cell, across all kinds. */
import type { Random } from '../../base/random.js';
import { cellsOf, type Discrete } from '../space/discrete.js';
import type { Occupancy } from '../space/occupancy.js';
import type { Place, Space } from '../space/space.js';
import type { Table } from './table.js';

interface OccupiedWorld {
  readonly space: Space;
  readonly tables: readonly Table[];
  readonly occupancy: Occupancy;
}

interface Move {
  table: Table;
  row: number;
  /** −1 for a birth. */
  from: number;
  to: number;
}

/** How many agents each cell holds. It is kept up to date from the first time it is asked for. */
export function occupied({ space, tables, occupancy }: OccupiedWorld): Occupancy {
  if (occupancy.counting) return occupancy;
  occupancy.start(cellsOf(space, 'Looking for an empty place').cells);
  for (const table of tables) {
    const { locator } = table;
    for (let row = 0; locator?.occupies && row < table.visible; row++)
      if (table.isVisible(row)) occupancy.enter(locator.cellOf(row, locator.column.seen));
  }
  return occupancy;
}

/**
 * Brings the cells' counts up to date after a simultaneous stage, during which they stood still.
 * Moves and births compete for an exclusive cell in an order that `random` draws. A move that loses
 * is undone. A birth that loses goes `elsewhere` if it asked for no cell, and is undone if it did.
 */
export function settleCells(
  { space, tables, occupancy }: OccupiedWorld,
  random: Random,
  elsewhere: () => Place | undefined,
): void {
  const moves: Move[] = [];
  for (const table of tables) {
    const { locator, dead, count, visible } = table;
    for (let row = 0; locator?.changed && locator.occupies && row < count; row++) {
      const from = row < visible ? locator.cellOf(row, locator.column.seen) : -1;
      const to = dead[row] ? -1 : locator.cellOf(row, locator.column.data);
      if (from === to) continue;
      if (to < 0) occupancy.leave(from);
      else moves.push({ table, row, from, to });
    }
  }
  const homeless: Move[] = [];
  for (const move of space.exclusive ? random.shuffled(moves) : moves) {
    const { table, row, from, to } = move;
    if (!space.exclusive || occupancy.counts[to] === 0) {
      if (from >= 0) occupancy.leave(from);
      occupancy.enter(to);
    } else if (from >= 0) table.located().putAt(row, (space as Discrete).placeOf(from));
    else homeless.push(move);
  }
  occupancy.forget();
  for (const { table, row } of homeless) {
    const locator = table.located();
    const place = locator.unplaced.has(row) ? elsewhere() : undefined;
    if (place === undefined) table.kill(row);
    else occupancy.enter(locator.putAt(row, place));
  }
}
