import { grown } from '../../base/grown.js';
import type { Criteria } from '../query/criteria.js';
import type { Search } from '../query/search.js';
import type { SearchableTable } from '../query/searchable-table.js';
import type { Discrete } from '../space/discrete.js';
import type { NumberColumn } from '../storage/column.js';
import type { Table } from '../storage/table.js';
import { Summary } from '../query/summary.js';

/** Maps of cells are made only if they have at most this many entries for each agent. */
const MAX_ENTRIES_PER_AGENT = 64;
const MAX_MAPS = 16;

/** How many of one table match, or nothing if a search is needed or is as quick. */
export function countByCell(
  search: Search,
  table: SearchableTable,
  criteria: Criteria,
): number | undefined {
  const { space } = search;
  const { within } = criteria;
  if (!(space.indexKey(within, table.visible) >= 0)) return undefined;
  const ball = search.origin();
  const locator = table.located();
  const except = search.except(table);
  // An agent that has moved in a simultaneous stage is still counted in its old cell.
  if (!table.sequential && except >= 0)
    if (locator.cellOf(except, locator.column.seen) !== (space as Discrete).cellAt(ball))
      return undefined;
  const { size, comparisons } = search.filter(table, criteria);
  if (size > 1) return undefined;
  const comparison = size > 0 ? comparisons[0] : undefined;
  const counts = countsOf(table, comparison?.column as NumberColumn | undefined);
  if (counts === undefined) return undefined;
  // The order of agents within a cell depends on when the index was built, and must not depend on
  // how a count was made.
  if (table.sequential && !locator.exclusive) locator.indexFor(within);
  ball[3] = within;
  if (comparison === undefined) return counts.count(ball, 0, true, except);
  return counts.count(ball, comparison.cell as number, comparison.equal, except);
}

/** This stage's counts for a boolean or a choice, or nothing if they would be mostly empty. */
function countsOf(
  table: SearchableTable,
  column: NumberColumn | undefined,
): CellCounts | undefined {
  const known = table.summaries?.byCell() as CellCounts[] | undefined;
  if (known === undefined) return undefined;
  for (let i = 0; i < known.length; i++) if (known[i].column === column) return known[i].catchUp();
  const maps = column ? (column.spec.choices?.length ?? Infinity) : 1;
  const entries = maps * (table.space as Discrete).cells;
  if (maps > MAX_MAPS || entries > MAX_ENTRIES_PER_AGENT * table.visible) return undefined;
  known.push(new CellCounts(table, column));
  return known.at(-1);
}

/**
 * How many of a table's agents each cell holds, apart for each value of one boolean or choice.
 * Counting a neighbourhood then reads a few short runs of memory, and none of the agents.
 */
class CellCounts extends Summary {
  /** A map of all cells for each value, one after another. */
  private counts: Uint8Array | Int32Array = new Uint8Array(0);
  /** For each row, one more than its place in `counts`, or 0 if it is not counted. */
  private entries = new Int32Array(0);
  private readonly space: Discrete;
  private readonly cells: number;
  private readonly maps: number;

  constructor(
    table: Table,
    /** Without it, there is one map. */
    readonly column: NumberColumn | undefined,
  ) {
    super(table);
    this.space = table.space as Discrete;
    this.cells = this.space.cells;
    this.maps = column?.spec.choices?.length ?? 1;
    this.start([table.located().column, ...(column ? [column] : [])]);
  }

  /**
   * How many in `ball` have the value `code`, or if not `equal`, another. The row `except`, which
   * may be −1, is left out, and must be in the ball.
   */
  count(ball: Float64Array, code: number, equal: boolean, except: number): number {
    const centre = this.space.cellAt(ball);
    const steps = this.space.around(ball, ball[3]);
    if (equal) return this.countIn(code, centre, steps, except);
    let count = 0;
    for (let map = 0; map < this.maps; map++)
      if (map !== code) count += this.countIn(map, centre, steps, except);
    return count;
  }

  protected build(): void {
    const { table } = this;
    this.counts = new (table.located().exclusive ? Uint8Array : Int32Array)(this.maps * this.cells);
    this.entries = new Int32Array(table.capacity);
    for (let row = 0; row < table.visible; row++) this.enter(row);
  }

  update(row: number): void {
    if (row >= this.entries.length)
      this.entries = grown(this.entries, new Int32Array(this.table.capacity));
    if (this.entries[row] > 0) this.counts[this.entries[row] - 1]--;
    this.entries[row] = 0;
    this.enter(row);
  }

  private countIn(map: number, centre: number, steps: Int32Array, except: number): number {
    const { counts, cells } = this;
    const first = Math.imul(map, cells);
    const at = (first + centre) | 0;
    let count = counts[at];
    let i = steps.length | 0;
    // V8 checks both arrays again in each round of a loop, so a round takes four cells.
    for (; i >= 4; i -= 4)
      count =
        (count +
          counts[(at + steps[i - 1]) | 0] +
          counts[(at + steps[i - 2]) | 0] +
          counts[(at + steps[i - 3]) | 0] +
          counts[(at + steps[i - 4]) | 0]) |
        0;
    while (i > 0) count += counts[at + steps[--i]];
    const own = except < 0 ? 0 : this.entries[except];
    return own > first && own <= first + cells ? count - 1 : count;
  }

  private enter(row: number): void {
    const { table, column } = this;
    if (!table.isVisible(row)) return;
    const locator = table.located();
    const map = column ? Math.imul(column.seen[row], this.cells) : 0;
    const entry = map + locator.cellOf(row, locator.column.seen);
    this.counts[entry]++;
    this.entries[row] = entry + 1;
  }
}
