/** Finding agents from a place. Each query leaves its finds in new slots of the present turn. */
import type { Kinds, Query } from './agent.js';
import { inRange } from './errors.js';
import { filter } from './filters.js';
import type { Kind } from './kind.js';
import { pow } from './math.js';
import { origin } from './space/space.js';
import type { Table } from './table.js';
import { activeStore, hold, rowOf, STRIDE, turn } from './turn.js';
import { standAt, type View } from './view.js';

export type Ask = number | Query<object> | undefined;
/** The kind of the agent that asks, or nothing if a bare point does. */
export type Asker = Kind | undefined;

export function near(asker: Asker, slot: number, kinds: Kinds<object>, ask: Ask): View[] {
  const limit = limitOf(ask);
  if (limit !== undefined) return nearestFew(asker, slot, kinds, ask, limit);
  if (isList(kinds)) return kinds.flatMap((kind) => near(asker, slot, kind, ask));
  const first = turn.end;
  select(asker, slot, kinds, ask, radiusOf(ask), true);
  return kinds.views(turn.end).slice(first, turn.end);
}

export function count(asker: Asker, slot: number, kinds: Kinds<object>, ask: Ask): number {
  const first = turn.end;
  if (isList(kinds)) for (const kind of kinds) select(asker, slot, kind, ask, radiusOf(ask), false);
  else select(asker, slot, kinds, ask, radiusOf(ask), false);
  const found = turn.end - first;
  turn.end = first;
  return Math.min(found, limitOf(ask) ?? found);
}

export function nearest(
  asker: Asker,
  slot: number,
  kinds: Kinds<object>,
  ask: Ask,
): View | undefined {
  let best: View | undefined;
  for (const kind of isList(kinds) ? kinds : [kinds]) {
    const first = widen(asker, slot, kind, ask, 1);
    if (turn.end === first) continue;
    let closest = first;
    for (let other = first + 1; other < turn.end; other++)
      if ((squared(other) - squared(closest) || turn.rows[other] - turn.rows[closest]) < 0)
        closest = other;
    turn.rows[first] = turn.rows[closest];
    turn.offsets.copyWithin(first * STRIDE, closest * STRIDE, (closest + 1) * STRIDE);
    turn.end = first + 1;
    const view = kind.views(first + 1)[first];
    if (!best || byDistance(view, best) < 0) best = view;
  }
  return best;
}

function nearestFew(
  asker: Asker,
  slot: number,
  kinds: Kinds<object>,
  ask: Ask,
  limit: number,
): View[] {
  return (isList(kinds) ? kinds : [kinds])
    .flatMap((kind) => {
      const first = widen(asker, slot, kind, ask, limit);
      return kind.views(turn.end).slice(first, turn.end);
    })
    .sort(byDistance)
    .slice(0, limit);
}

/** Searches ever more widely until `wanted` agents match, and returns the first of their slots. */
function widen(asker: Asker, slot: number, kind: Kind, ask: Ask, wanted: number): number {
  const table = activeStore('A query').table(kind);
  const locator = table.located();
  const first = turn.end;
  const most = radiusOf(ask);
  const { space } = table.store;
  // Past the extent of the world, or after many doublings, one scan of everyone ends the search.
  const widest = space.dimensions === 1 ? 8 : Math.max(space.width, space.height, space.depth);
  const start = (locator.searchRadius ||= startingRadius(table));
  for (let radius = start, round = 0; ; radius *= 4, round++) {
    const last = radius >= most || radius >= widest || round > 8 || table.visible <= 24;
    turn.end = first;
    const candidates = select(asker, slot, kind, ask, last ? most : radius, true);
    if (!last && turn.end - first < wanted) continue;
    if (round === 0 && candidates > 64 * wanted && start > 1e-3) locator.searchRadius = start / 4;
    else if (round > 1 && candidates < 16 * wanted) locator.searchRadius = start * 4;
    return first;
  }
}

/** A power of four near the spacing of the population, were it spread evenly. */
function startingRadius({ store: { space }, visible }: Table): number {
  if (space.dimensions === 1 || space.width === Infinity) return 1;
  const room = (space.width * space.height * (space.depth || 1)) / Math.max(1, visible);
  let radius = space.discrete ? 1 : 1 / 1024;
  while (pow(radius * 1.5, space.dimensions) < room) radius *= 4;
  return radius;
}

/**
 * Appends the agents of `kind` that match to the turn's slots. Returns how many were in range,
 * before the other conditions.
 */
function select(
  asker: Asker,
  slot: number,
  kind: Kind,
  ask: Ask,
  radius: number,
  measured: boolean,
): number {
  const row = rowOf(slot);
  const table = kind.table ?? activeStore('A query').table(kind);
  const except = asker === kind ? row : -1;
  const first = turn.end;
  const query = typeof ask === 'object' ? ask : undefined;
  const spatial = measured || (query !== undefined && needsOffsets(query));
  if (radius === Infinity && !(spatial && table.locator && (!asker || asker.table?.locator))) {
    for (let other = 0; other < table.visible; other++)
      if (other !== except && table.isVisible(other)) hold(other);
  } else {
    standAt(asker, slot);
    origin[3] = radius;
    const found = table.located().gather(except, spatial);
    turn.end += found;
  }
  const candidates = turn.end - first;
  if (query) filter(asker, slot, table, query, first, spatial);
  return candidates;
}

const needsOffsets = ({ fov, visible, where }: Query<object>): boolean =>
  fov !== undefined || visible === true || typeof where === 'function';

function radiusOf(ask: Ask): number {
  const radius = (typeof ask === 'object' ? ask.within : ask) ?? Infinity;
  return radius >= 0 ? radius : inRange(radius, 'The radius of a query', 0);
}

function limitOf(ask: Ask): number | undefined {
  const limit = typeof ask === 'object' ? ask.limit : undefined;
  return limit === undefined ? limit : inRange(limit, 'The limit of a query', 0);
}

const isList = (kinds: Kinds<object>): kinds is readonly Kind[] => Array.isArray(kinds);
const squared = (slot: number): number => turn.offsets[slot * STRIDE + 3];
const byDistance = (a: View, b: View): number => squared(a.$slot) - squared(b.$slot) || a.id - b.id;
