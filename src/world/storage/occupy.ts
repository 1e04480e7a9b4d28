/** Keeping count of the agents in each cell, across all kinds. */
import { cellsOf } from '../space/discrete.js';
import type { Occupancy } from '../space/occupancy.js';
import type { Space } from '../space/space.js';
import type { Table } from './table.js';

interface OccupiedWorld {
  readonly space: Space;
  readonly tables: readonly Table[];
  readonly occupancy: Occupancy;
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
