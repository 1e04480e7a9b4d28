import type { Kind } from '../kind.js';
import type { Discrete } from '../space/discrete.js';
import type { NumberColumn } from '../storage/column.js';
import { isList, type QueryInput, type Criteria, type Sought } from './criteria.js';
import type { Search } from './search.js';
import type { SearchableTable } from './searchable-table.js';
import { select } from './select.js';

export function count(search: Search, kinds: Sought, ask: QueryInput): number {
  const criteria = search.read(ask, kinds);
  if (criteria.elaborate) return select(search, kinds, criteria, false);
  if (!isList(kinds)) return countIn(search, search.scope.table(kinds), criteria);
  return countEach(search, kinds, criteria);
}

function countEach(search: Search, kinds: readonly Kind[], criteria: Criteria): number {
  let sum = 0;
  for (let k = 0; k < kinds.length; k++)
    if (kinds.indexOf(kinds[k]) === k)
      sum += countIn(search, search.scope.table(kinds[k]), criteria);
  return sum;
}

/** How many of one table match criteria that are not `elaborate`. */
export function countIn(search: Search, table: SearchableTable, criteria: Criteria): number {
  const known =
    criteria.within === Infinity
      ? countEverywhere(search, table, criteria)
      : countByCell(search, table, criteria);
  if (known !== undefined) return known;
  search.gather(table, criteria, criteria.within, false);
  return search.results.size;
}

function countEverywhere(
  search: Search,
  table: SearchableTable,
  criteria: Criteria,
): number | undefined {
  const except = search.except(table);
  if (!criteria.compares) return table.living - +(except >= 0 && table.isVisible(except));
  return table.summaries?.tree(search.filter(table, criteria), 'sum')?.without(except);
}

function countByCell(
  search: Search,
  table: SearchableTable,
  criteria: Criteria,
): number | undefined {
  const { space } = search;
  const { within } = criteria;
  if (!space.discrete || !(space.indexKey(within, table.visible) >= 0)) return undefined;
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
  const counts = table.summaries?.cellCounts(comparison?.column as NumberColumn | undefined);
  if (counts === undefined) return undefined;
  // The order of agents within a cell depends on when the index was built, and must not depend on
  // how a count was made.
  if (table.sequential && !locator.exclusive) locator.indexFor(within);
  ball[3] = within;
  if (comparison === undefined) return counts.count(ball, 0, true, except);
  return counts.count(ball, comparison.cell as number, comparison.equal, except);
}
