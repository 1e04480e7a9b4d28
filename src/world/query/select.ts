/** Finding all that a query asks for, across kinds. Every verb reads its answer from the results. */
import { pow } from '../../base/math.js';
import type { Random } from '../../base/random.js';
import { STRIDE, type NeighbourBuffer } from '../space/neighbour-buffer.js';
import { isList, type Criteria, type Sought } from './criteria.js';
import type { Search } from './search.js';
import type { SearchableTable } from './searchable-table.js';

/** A population this small is scanned whole. */
const FEW = 24;

/**
 * Fills `search.results`, and returns their number. With `measure` they have their offsets. Under
 * a `limit` they are the nearest so many, in order.
 */
export function select(
  search: Search,
  kinds: Sought,
  criteria: Criteria,
  measure: boolean,
  limit = criteria.limit,
): number {
  if (isList(kinds)) merge(search, kinds, criteria, measure || limit < Infinity, limit);
  else selectIn(search, search.scope.table(kinds), criteria, measure, limit);
  if (limit < Infinity && search.results.size > +(limit > 0)) keepNearest(search, criteria, limit);
  return search.results.size;
}

function selectIn(
  search: Search,
  table: SearchableTable,
  criteria: Criteria,
  measure: boolean,
  limit: number,
): void {
  const { test, via } = criteria;
  if (via !== undefined)
    via.$gather(search, table, criteria, measure || test !== undefined, limit < Infinity);
  else if (limit < Infinity) return widen(search, table, criteria, limit);
  else search.gather(table, criteria, criteria.within, measure || test !== undefined);
  if (test !== undefined) keepPassing(search, table, test, undefined);
}

function merge(
  search: Search,
  kinds: Extract<Sought, readonly unknown[]>,
  criteria: Criteria,
  measure: boolean,
  limit: number,
): void {
  const merged = search.spare;
  const tables: SearchableTable[] = [];
  merged.size = 0;
  merged.measured = true;
  for (let k = 0; k < kinds.length; k++) {
    if (kinds.indexOf(kinds[k]) < k) continue;
    const table = search.scope.table(kinds[k]);
    selectIn(search, table, criteria, measure, limit);
    const { results } = search;
    merged.reserve(merged.size + results.size);
    for (let i = 0; i < results.size; i++) {
      // Among kinds that have offsets, NaN marks an agent that has none.
      if (!results.measured) merged.offsets[merged.size * STRIDE + 3] = NaN;
      merged.take(results, i, merged.size++);
      tables.push(table);
    }
  }
  search.swap(undefined, tables);
}

/** `verdicts` holds the answers by row, if the same agents may come up again. */
function keepPassing(
  search: Search,
  table: SearchableTable,
  test: (other: never) => unknown,
  verdicts: Map<number, boolean> | undefined,
): void {
  const { results } = search;
  search.keep((index) => {
    const row = results.rows[index];
    const passes = verdicts?.get(row) ?? table.passes(test, results, index);
    verdicts?.set(row, passes);
    return passes;
  });
}

/** Searches with a growing radius, until the results include the `limit` nearest. */
function widen(search: Search, table: SearchableTable, criteria: Criteria, limit: number): void {
  const { within, test } = criteria;
  const { space, results } = search;
  const locator = table.located();
  search.origin();
  // Past the extent of the world, or after many rounds, one scan of everyone ends the search.
  const widest = space.dimensions === 1 ? 8 : Math.max(space.width, space.height, space.depth);
  const start = table.visible <= FEW ? Infinity : (locator.searchRadius ||= startingRadius(table));
  let verdicts: Map<number, boolean> | undefined;
  for (let radius = start, round = 0; ; radius *= 4, round++) {
    const last = radius >= within || radius >= widest || round > 8;
    const inRange = search.gather(table, criteria, last ? within : radius, true);
    if (space.dimensions === 1) dropUnreachable(results);
    if (!last && results.size < limit) continue;
    if (test) keepPassing(search, table, test, last ? verdicts : (verdicts ??= new Map()));
    if (!last && results.size < limit) continue;
    if (start === Infinity) return;
    if (round === 0 && inRange > 64 * limit && start > 1e-3) locator.searchRadius = start / 4;
    else if (round > 1 && inRange < 16 * limit) locator.searchRadius = start * 4;
    return;
  }
}

const dropUnreachable = (results: NeighbourBuffer): void =>
  results.keep((index) => results.squaredDistance(index) < Infinity);

/** A power of four near the spacing of the population, were it spread evenly. */
function startingRadius({ space, visible }: SearchableTable): number {
  if (space.dimensions === 1 || space.width === Infinity) return 1;
  const room = (space.width * space.height * (space.depth || 1)) / visible;
  let radius = space.discrete ? 1 : 1 / 1024;
  while (pow(radius * 1.5, space.dimensions) < room) radius *= 4;
  return radius;
}

function keepNearest(search: Search, criteria: Criteria, limit: number): void {
  const { results, table } = search;
  const { rows, size } = results;
  if (limit !== 1 || table === undefined || criteria.randomTies)
    return sortNearest(search, criteria, limit);
  let best = 0;
  for (let i = 1; i < size; i++)
    if ((results.squaredDistance(i) - results.squaredDistance(best) || rows[i] - rows[best]) < 0)
      best = i;
  if (best > 0) results.take(results, best, 0);
  if (size > 1) results.size = 1;
}

function sortNearest(search: Search, criteria: Criteria, limit: number): void {
  const { results, spare: kept, table } = search;
  const distances: number[] = [];
  const order: number[] = [];
  for (let i = 0; i < results.size; i++) {
    distances.push(Math.sqrt(results.squaredDistance(i)));
    order.push(i);
  }
  order.sort((a, b) => distances[a] - distances[b] || search.idAt(a) - search.idAt(b));
  kept.reserve((kept.size = Math.min(limit, order.length)));
  kept.measured = true;
  const tables: SearchableTable[] = [];
  let random: Random | undefined;
  for (let i = 0, end = 0; i < kept.size; i++) {
    // Each place goes to a random one of those that are tied for it: a Fisher–Yates shuffle.
    if (criteria.randomTies) {
      while (end < order.length && distances[order[end]] <= distances[order[i]]) end++;
      const j = end - i > 1 ? i + (random ??= search.random(criteria)).int(end - i) : i;
      [order[i], order[j]] = [order[j], order[i]];
    }
    kept.take(results, order[i], i);
    tables.push(search.tableAt(order[i]));
  }
  search.swap(table, tables);
}
