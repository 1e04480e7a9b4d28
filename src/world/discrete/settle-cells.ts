import type { Discrete } from '../space/discrete.js';
import type { Place } from '../space/space.js';
import type { Store } from '../storage/store.js';
import type { Table } from '../storage/table.js';

interface CellMove {
  table: Table;
  row: number;
  /** −1 for a birth. */
  from: number;
  to: number;
}

/**
 * Brings the cells' counts up to date after a simultaneous stage, during which they stood still.
 * Moves and births compete for an exclusive cell in an order that the seed draws. A move that loses
 * is undone. A birth that loses goes `elsewhere` if it asked for no cell, and is undone if it did.
 */
export function settleCells(
  { space, tables, occupancy, streams }: Store,
  elsewhere: () => Place | undefined,
): void {
  const random = streams.named('cells');
  const moves: CellMove[] = [];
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
  const displaced: CellMove[] = [];
  for (const move of space.exclusive ? random.shuffled(moves) : moves) {
    const { table, row, from, to } = move;
    if (!space.exclusive || occupancy.counts[to] === 0) {
      if (from >= 0) occupancy.leave(from);
      occupancy.enter(to);
    } else if (from >= 0) table.located().putAt(row, (space as Discrete).placeOf(from));
    else displaced.push(move);
  }
  occupancy.forget();
  for (const { table, row } of displaced) {
    const locator = table.located();
    const place = locator.unplaced.has(row) ? elsewhere() : undefined;
    if (place === undefined) table.kill(row);
    else occupancy.enter(locator.putAt(row, place));
  }
}
