import type { Kind } from '../kind.js';
import { cellVerbs } from './cell-verbs.js';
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
      : search.space.discrete
        ? cellVerbs(search.space, 'count').countByCell(search, table, criteria)
        : undefined;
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
