/** The verbs that give agents. */
import { fail, show, whole } from '../../base/errors.js';
import { plainList, refusePromise } from '../../base/plain.js';
import { isList, type QueryInput, type Criteria, type Sought } from './criteria.js';
import type { Search } from './search.js';
import { foldList, type Fold, type SearchableTable } from './searchable-table.js';
import { select } from './select.js';

export function near(search: Search, kinds: Sought, ask: QueryInput): object[] {
  const size = select(search, kinds, search.read(ask, kinds), true);
  return search.table !== undefined ? search.table.agents(search) : listed(search, size);
}

/** The results as agents, when they are of several kinds. */
const listed = (search: Search, size: number): object[] =>
  Array.from({ length: size }, (_, i) => search.agentAt(i));

/** The agents that match, in order of id. */
export function all(search: Search, kinds: Sought, ask: QueryInput): object[] {
  const agents = near(search, kinds, ask) as { id: number }[];
  return isList(kinds) ? agents.sort((a, b) => a.id - b.id) : agents;
}

/** What `plain` would make of `near`, with no live agent on the way. */
export function copiesNear(search: Search, kinds: Sought, ask: QueryInput): readonly object[] {
  const size = select(search, kinds, search.read(ask, kinds), true);
  const { table, results } = search;
  if (table !== undefined) return plainList(table.copies(results));
  return plainList(Array.from({ length: size }, (_, i) => search.tableAt(i).copy(results, i)));
}

export function nearest(search: Search, kinds: Sought, ask: QueryInput): object | undefined {
  const criteria = search.read(ask, kinds);
  const size = select(search, kinds, criteria, true, Math.min(criteria.limit, 1));
  return size > 0 ? search.agentAt(0) : undefined;
}

export function foldNear(
  search: Search,
  kinds: Sought,
  ask: QueryInput,
  initial: unknown,
  next: Fold,
  self: object,
): unknown {
  if (typeof next !== 'function')
    fail(`foldNear() takes kinds, a query, a first value and a function, not ${show(next)}.`);
  const size = select(search, kinds, search.read(ask, kinds), true);
  const { table } = search;
  const total = table
    ? table.fold(search, initial, next, self)
    : foldList(listed(search, size), initial, next, self);
  refusePromise(total);
  return total;
}

export function randomOne(search: Search, kinds: Sought, ask: QueryInput): object | undefined {
  const criteria = search.read(ask, kinds);
  const ranks = ranksOf(search, kinds, criteria);
  const size = ranks ? sizeOf(search, ranks) : select(search, kinds, criteria, true);
  return size > 0 ? ranked(search, ranks, search.random(criteria).int(size)) : undefined;
}

/** A Fisher–Yates shuffle that stops early, and remembers only the places that it has swapped. */
export function randomSample(
  search: Search,
  kinds: Sought,
  count: number,
  ask: QueryInput,
): object[] {
  whole(count, 'The size of a sample');
  const criteria = search.read(ask, kinds);
  const ranks = ranksOf(search, kinds, criteria);
  const size = ranks ? sizeOf(search, ranks) : select(search, kinds, criteria, true);
  const random = search.random(criteria);
  const swapped = new Map<number, number>();
  const sample: object[] = [];
  for (let i = 0; i < count && i < size; i++) {
    const j = i + random.int(size - i);
    sample.push(ranked(search, ranks, swapped.get(j) ?? j));
    swapped.set(j, swapped.get(i) ?? i);
  }
  return sample;
}

/** Counts the matches in one table, and finds one by its rank, leaving out the row `except`. */
interface Ranks {
  without(except: number): number;
  nth(rank: number, except: number): number;
}

/** The ranks of a table's rows, when every one of them matches. */
class EveryRow implements Ranks {
  constructor(private readonly rows: number) {}

  without(except: number): number {
    return this.rows - +(except >= 0 && except < this.rows);
  }

  nth(rank: number, except: number): number {
    return rank + +(except >= 0 && rank >= except);
  }
}

/** The ranks of the matches, if the query is of one whole kind and they are worth having. */
function ranksOf(search: Search, kinds: Sought, criteria: Criteria): Ranks | undefined {
  if (!criteria.global || isList(kinds)) return undefined;
  const table = (search.table = search.scope.table(kinds));
  const { summaries, visible, living } = table;
  if (summaries?.worthwhile && !criteria.compares && living === visible)
    return new EveryRow(visible);
  return summaries?.tree(search.filter(table, criteria), 'sum');
}

const sizeOf = (search: Search, ranks: Ranks): number =>
  ranks.without(search.except(search.table as SearchableTable));

/** The match that comes after `rank` others. */
function ranked(search: Search, ranks: Ranks | undefined, rank: number): object {
  if (!ranks) return search.agentAt(rank);
  const table = search.table as SearchableTable;
  return search.agentIn(table, ranks.nth(rank, search.except(table)));
}
