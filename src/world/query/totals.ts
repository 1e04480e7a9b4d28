/** Sums, means and extremes of a field. */
import { fail } from '../../base/errors.js';
import type { Vector } from '../../base/vec.js';
import { STRIDE } from '../space/neighbour-buffer.js';
import { NumberColumn } from '../storage/column.js';
import { cellVerbs } from './cell-verbs.js';
import { countIn } from './count.js';
import { isList, listOf, type QueryInput, type Criteria, type Sought } from './criteria.js';
import type { Search } from './search.js';
import type { SearchableTable } from './searchable-table.js';
import { pairwiseSum, SUMMED_IN_ORDER } from './segment-tree.js';
import { select } from './select.js';

const sums = new Float64Array(3);

/** The sum or mean of a field over the agents that a query finds. */
export function total(
  search: Search,
  kinds: Sought,
  field: string,
  ask: QueryInput,
  mode: 'sum' | 'mean',
): number | Vector {
  const { space } = search;
  const criteria = search.read(ask, kinds);
  // Across a wrapping edge, only offsets have a meaningful mean.
  const centre = field === 'position' && mode === 'mean' && space.wrap && search.placed;
  const relative = centre || field === 'offset' || field === 'distance';
  const width = widthOf(search, kinds, field, relative);
  if (centre && space.discrete) {
    select(search, kinds, criteria, true);
    return cellVerbs(space, 'mean').meanCell(search);
  }
  const count =
    !relative && criteria.global
      ? addKinds(search, kinds, criteria, field)
      : addResults(search, kinds, criteria, field, relative);
  if (mode === 'mean' && count > 0) {
    for (let axis = 0; axis < 3; axis++) sums[axis] /= count;
    if (centre) {
      const offset = { x: sums[0], y: sums[1], z: sums[2] };
      for (let axis = 0; axis < 3; axis++) sums[axis] = search.ball[axis];
      space.shift(sums, offset, 1);
      space.fit(sums);
    }
  }
  if (width === 1) return sums[0];
  return width === 2 ? { x: sums[0], y: sums[1] } : { x: sums[0], y: sums[1], z: sums[2] };
}

/** The agent with the least or greatest value of a field. */
export function extreme(
  search: Search,
  kinds: Sought,
  field: string,
  ask: QueryInput,
  end: 'least' | 'greatest',
): object | undefined {
  const criteria = search.read(ask, kinds);
  const relative = field === 'distance';
  if (widthOf(search, kinds, field, relative) > 1)
    fail(`Field "${field}" is a vector, so none is the ${end}. Use a number or boolean field.`);
  if (!relative && criteria.global && !criteria.randomTies && !isList(kinds)) {
    const table = search.scope.table(kinds);
    const tree = table.summaries?.tree(search.filter(table, criteria), end, numeric(table, field));
    const row = tree?.without(search.except(table));
    if (row !== undefined) return row < 0 ? undefined : search.agentIn(table, row);
  }
  const size = select(search, kinds, criteria, true);
  const { results } = search;
  const sign = end === 'least' ? 1 : -1;
  let tied: number[] = [];
  for (let i = 0, best = Infinity; i < size; i++) {
    const cells = relative ? undefined : numeric(search.tableAt(i), field).seen;
    const value = sign * (cells ? cells[results.rows[i]] : results.squaredDistance(i));
    if (value < best) [tied, best] = [[i], value];
    else if (value === best) tied.push(i);
  }
  if (tied.length < 2) return size > 0 ? search.agentAt(tied[0]) : undefined;
  if (criteria.randomTies) return search.agentAt(search.random(criteria).pick(tied) as number);
  return search.agentAt(tied.reduce((a, b) => (search.idAt(b) < search.idAt(a) ? b : a)));
}

/** How many numbers the field has. It throws unless every kind has the field. */
function widthOf(search: Search, kinds: Sought, field: string, relative: boolean): number {
  let width = field === 'distance' ? 1 : search.space.dimensions;
  if (relative) search.origin();
  for (const kind of listOf(kinds)) {
    const table = search.scope.table(kind);
    if (relative) table.located();
    else width = numeric(table, field).width;
  }
  return width;
}

/** Adds up whole kinds, and returns how many agents that took. */
function addKinds(search: Search, kinds: Sought, criteria: Criteria, field: string): number {
  const list = listOf(kinds);
  let count = 0;
  sums[0] = sums[1] = sums[2] = 0;
  for (let k = 0; k < list.length; k++) {
    if (list.indexOf(list[k]) < k) continue;
    const table = search.scope.table(list[k]);
    const column = numeric(table, field);
    const { seen, width } = column;
    let gathered = false;
    for (let axis = 0; axis < width; axis++) {
      const tree = table.summaries?.tree(search.filter(table, criteria), 'sum', column, axis);
      if (tree) {
        sums[axis] = tree.without(search.except(table), sums[axis]);
        continue;
      }
      if (!gathered) search.gather(table, criteria, Infinity, false);
      gathered = true;
      const { rows, size } = search.results;
      // A sum must round alike whether or not there was room for its tree.
      if (table.summaries && table.visible > SUMMED_IN_ORDER)
        sums[axis] += pairwiseSum(rows, 0, size, (row) => seen[row * width + axis]);
      else addCells(search, table, column, axis);
    }
    count += gathered ? search.results.size : countIn(search, table, criteria);
  }
  return count;
}

/** Adds up what a search finds, kind by kind, and returns how many agents that took. */
function addResults(
  search: Search,
  kinds: Sought,
  criteria: Criteria,
  field: string,
  relative: boolean,
): number {
  const size = select(search, kinds, criteria, relative);
  const { offsets } = search.results;
  sums[0] = sums[1] = sums[2] = 0;
  for (const kind of isList(kinds) ? new Set(kinds) : [kinds]) {
    const table = search.scope.table(kind);
    if (!relative) {
      const column = numeric(table, field);
      for (let axis = 0; axis < column.width; axis++) addCells(search, table, column, axis);
    } else
      for (let i = 0, at = 0; i < size; i++, at += STRIDE) {
        if (search.tableAt(i) !== table) continue;
        sums[0] += field === 'distance' ? Math.sqrt(offsets[at + 3]) : offsets[at];
        sums[1] += offsets[at + 1];
        sums[2] += offsets[at + 2];
      }
  }
  return size;
}

function addCells(
  search: Search,
  table: SearchableTable,
  column: NumberColumn,
  axis: number,
): void {
  const { rows, size } = search.results;
  const { seen, width } = column;
  let sum = sums[axis];
  for (let i = 0; i < size; i++)
    if (search.tableAt(i) === table) sum += seen[rows[i] * width + axis];
  sums[axis] = sum;
}

function numeric(table: SearchableTable, field: string): NumberColumn {
  const column = table.column(field);
  const { type } = column.spec;
  if (column instanceof NumberColumn && type !== 'choice' && type !== 'reference') return column;
  return fail(
    `Field "${field}" cannot be added up or ranked. Use a number, boolean or vector field.`,
  );
}
