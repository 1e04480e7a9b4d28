/** Finding the agents that links lead to. */
import { fail } from '../../base/errors.js';
import { truth } from '../../base/plain.js';
import { STRIDE, type NeighbourBuffer } from '../space/neighbour-buffer.js';
import type { Adjacency } from './adjacency.js';
import { NONE, type LinkStore } from './link-store.js';
import type { Criteria } from '../query/criteria.js';
import { nodeOf } from './reading.js';
import type { Search } from '../query/search.js';
import type { SearchableTable } from '../query/searchable-table.js';
import type { LinksSpec } from './link-log.js';
import { linkSetsOf } from './link-sets.js';

/** How a query follows links. */
export interface Walk {
  readonly links: LinksSpec;
  readonly outward: boolean;
  readonly inward: boolean;
  readonly hops: number;
  readonly test: ((link: never) => unknown) | undefined;
}

/**
 * As `Search.gather`, among the agents that `walk` leads to, in the order of their links.
 * If they are `ranked` and have no place, their distance is the number of links to them.
 */
export function gatherLinked(
  walk: Walk,
  search: Search,
  table: SearchableTable,
  criteria: Criteria,
  measure: boolean,
  ranked: boolean,
): void {
  const { results, asker, scope } = search;
  const links = linkSetsOf(scope.ties).of(walk.links);
  const source = asker ? links.nodeAt(asker, search.row) : anchorNode(search, links);
  const placed = search.placed && table.locator !== undefined;
  const place = links.placeOf(table);
  const side = onlySide(links, walk);
  scope.reads?.followed(links, table, walk.hops === 1 && search.row === asker?.actorRow);
  search.table = table;
  results.size = 0;
  results.measured = false;
  if (source !== NONE && place !== NONE) {
    if (side && (placed || !ranked)) adjacent(links, side, source, place, results);
    else breadthFirst(search, links, walk, source, place);
  }
  results.measured = ranked && !placed;
  if (criteria.within < Infinity && !placed)
    fail('A radius is a distance in space, and these have no position. Use links.within(hops).');
  search.refine(table, criteria, placed && (measure || ranked));
}

/** The lists to read, if the walk is one step through one side's, with no test. */
function onlySide(links: LinkStore, { outward, inward, hops, test }: Walk): Adjacency | undefined {
  if (hops > 1 || test !== undefined || (outward && inward && links.spec.directed))
    return undefined;
  return outward ? links.outward : links.inward;
}

function anchorNode({ anchor, scope }: Search, links: LinkStore): number {
  if (!anchor) fail('A query by links starts from an agent. Ask it of the agent, or of at(agent).');
  return nodeOf(links, scope.ties.locate(anchor));
}

function adjacent(
  { places }: LinkStore,
  side: Adjacency,
  source: number,
  place: number,
  results: NeighbourBuffer,
): void {
  results.reserve(side.degree(source));
  const { rows } = results;
  const { pool } = side;
  let size = 0;
  for (let i = side.start(source), end = side.end(source); i < end; i += 2) {
    const node = pool[i];
    if (node !== source && places[2 * node] === place) rows[size++] = places[2 * node + 1];
  }
  results.size = size;
}

/** For each node, whether the search under way has reached it. It is all zeros between searches. */
let reached = /* @__PURE__ */ new Uint8Array(0);
let queue = /* @__PURE__ */ new Int32Array(0);
let searching = false;

/** A breadth-first search. Each result's distance is its number of links. */
function breadthFirst(
  search: Search,
  links: LinkStore,
  { outward, inward, hops, test }: Walk,
  source: number,
  place: number,
): void {
  if (searching) fail('The test of a link cannot itself search along links.');
  const { places, log } = links;
  const { results } = search;
  const sides = outward && inward ? links.sides : [outward ? links.outward : links.inward];
  if (2 * reached.length < places.length)
    [reached, queue] = [new Uint8Array(places.length / 2), new Int32Array(places.length / 2)];
  let size = 1;
  reached[(queue[0] = source)] = 1;
  searching = search.busy = true;
  try {
    for (let next = 0, depth = 1; depth <= hops && next < size; depth++)
      for (const last = size; next < last; next++)
        for (const side of sides) {
          const { pool } = side;
          for (let i = side.start(queue[next]), end = side.end(queue[next]); i < end; i += 2) {
            const node = pool[i];
            if (
              reached[node] ||
              (test && !truth(test(log.copy(pool[i + 1], links.idOf(queue[next])) as never)))
            )
              continue;
            reached[(queue[size++] = node)] = 1;
            if (places[2 * node] === place) append(results, places[2 * node + 1], depth);
          }
        }
  } finally {
    searching = search.busy = false;
    for (let i = 0; i < size; i++) reached[queue[i]] = 0;
  }
}

function append(results: NeighbourBuffer, row: number, hops: number): void {
  results.reserve(results.size + 1);
  const { offsets } = results;
  const at = results.size * STRIDE;
  offsets[at] = offsets[at + 1] = offsets[at + 2] = 0;
  offsets[at + 3] = hops * hops;
  results.rows[results.size++] = row;
}
