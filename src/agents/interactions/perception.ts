/** Whom a source perceives. Agents are found by the engine's query, and cells by their geometry. */
import { fail } from '../../base/errors.js';
import { cos, TAU } from '../../base/math.js';
import { dot, length, type Vec2, type Vector } from '../../base/vec.js';
import { near } from '../../streams/operators/sensors.js';
import type { Query, World } from '../../world/agent.js';
import { lineOfSight } from '../../world/internal.js';
import type { Kind } from '../../world/kind.js';
import type { Space } from '../../world/space/space.js';
import { Grid } from '../../world/space/square-grid.js';
import { cellsOf } from './cell-set.js';
import type { Family, Party } from './family.js';

/** The squared length of an offset. */
export const METRICS = {
  euclidean: ({ x, y, z = 0 }: Vector): number => x * x + y * y + z * z,
  moore: ({ x, y, z = 0 }: Vector): number => Math.max(x * x, y * y, z * z),
  'von-neumann': ({ x, y, z = 0 }: Vector): number => {
    const steps = Math.abs(x) + Math.abs(y) + Math.abs(z);
    return steps * steps;
  },
};

/** How the distances in a matrix are measured. On a graph or a hexagonal grid they always count steps. */
export type Metric = keyof typeof METRICS;

/** Gives a new list of the targets that a source perceives within a distance. */
export type Perceiver = (source: Party, world: World) => Party[];

/** The families and the distance of one assignation. */
export interface Reach {
  readonly source: Family;
  readonly target: Family;
  readonly distance: number;
  readonly metric: Metric;
}

export function perceiver(reach: Reach, space: Space): Perceiver {
  const { within = Infinity, fov = TAU, where } = reach.source.perception;
  if (fov < TAU && space.type === 'graph') fail('A graph has no directions. Leave out fov.');
  const radius = Math.min(reach.distance, within);
  const find = (reach.target.kind ? agentsNear : cellsNear)(reach, radius, space);
  if (!where) return find;
  const test = where as (source: Party, other: Party) => boolean;
  return (source, world) => find(source, world).filter((other) => test(source, other));
}

function agentsNear({ source, target, metric }: Reach, radius: number, space: Space): Perceiver {
  const kind = target.kind as Kind<Record<string, unknown>>;
  const { via, fov = TAU, visible, same, different } = source.perception;
  // A kind that lacks the field is on no side, and is noticed either way.
  const ifShared = (field?: string): string | undefined =>
    field && (kind.fields[field] ? field : undefined);
  const query: Query<Record<string, unknown>> = {
    via,
    visible,
    fov: fov < TAU ? fov : undefined,
    same: ifShared(same),
    different: ifShared(different),
  };
  const own = metricOf(space);
  if (!own || own === metric || radius === Infinity || (space.discrete && radius < 1))
    return near(kind, { ...query, within: radius }) as unknown as Perceiver;
  // The query must cover the matrix's ball in the space's own metric. The two differ most along a
  // diagonal, and the margin keeps the corner from rounding away.
  const diagonal = { x: 1, y: 1, z: space.dimensions - 2 };
  const measure = METRICS[metric];
  const stretch = Math.sqrt(Math.max(1, METRICS[own](diagonal) / measure(diagonal)));
  const covering = near(kind, { ...query, within: radius * stretch * (1 + 1e-12) });
  return (from) =>
    covering(from).filter(({ offset }) => measure(offset) <= radius * radius) as unknown as Party[];
}

function cellsNear(
  { source: { kind, cellSize, perception }, target, metric }: Reach,
  radius: number,
  space: Space,
): Perceiver {
  if (space.custom)
    fail('Cells as targets need a grid(), a graph() or continuous(), not customSpace().');
  const { fov = TAU, visible } = perception;
  const measure = !metricOf(space) || radius === Infinity ? undefined : METRICS[metric];
  const amongItsOwn = !kind && cellSize === target.cellSize;
  return (source, world) => {
    const cells = cellsOf(world, target.cellSize);
    const from = source.position;
    const found: Party[] = [];
    for (const cell of cells.around(source, radius)) {
      if (amongItsOwn && cell === source.cell) continue;
      const place = cells.geometry.placeOf(cell) as Vec2;
      if (measure && measure(space.offset(from, place)) > radius * radius) continue;
      if (fov < TAU && !isInView(source, place, fov)) continue;
      if (!visible || source.sees(place)) found.push(cells.open(cell));
    }
    return found;
  };
}

/** Whether a place is in an agent's field of view, by the rule of a query: one that faces nowhere sees all around. */
function isInView(source: Party, place: Vec2, fov: number): boolean {
  const ahead = lineOfSight(source.heading, source.velocity) as Vector;
  const offset = source.offsetTo(place);
  return dot(offset, ahead) >= (cos(fov / 2) - 1e-15) * length(offset) * length(ahead);
}

/** The metric of the space's own queries, or nothing if it counts steps. */
function metricOf(space: Space): Metric | undefined {
  if (!(space instanceof Grid)) return space.discrete || space.custom ? undefined : 'euclidean';
  return space.neighbourhood === 'hexagonal' ? undefined : space.neighbourhood;
}
