import { fail } from '../../base/errors.js';
import { cos, TAU } from '../../base/math.js';
import { Grid } from '../../world/space/square-grid.js';
import type { Space } from '../../world/space/space.js';
import { dot, fromAngle, length, type Vec2, type Vector } from '../../base/vec.js';
import type { Query, World } from '../../world/agent.js';
import { lineOfSight } from '../../world/internal.js';
import { cellsOf } from './cell-set.js';
import type { Family, Party, Perception } from './family.js';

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

export interface Reach {
  readonly source: Family;
  readonly target: Family;
  readonly distance: number;
  readonly metric: Metric;
}

export function perceiver(reach: Reach, space: Space): Perceiver {
  const { perception } = reach.source;
  const radius = Math.min(reach.distance, perception.within ?? Infinity);
  const near = (reach.target.kind ? agentsNear : cellsNear)(reach, radius, space);
  const senses = sensesOf(perception, space);
  if (senses.length === 0) return near;
  return (source, world) =>
    near(source, world).filter((other) => senses.every((sense) => sense(source, other)));
}

function agentsNear(
  { source: { perception }, target, metric }: Reach,
  radius: number,
  space: Space,
): Perceiver {
  const kind = target.kind as NonNullable<Family['kind']>;
  const own = metricOf(space);
  const { via } = perception;
  const queryOf = (within: number): number | Query<unknown> => (via ? { via, within } : within);
  const exact = !own || own === metric || radius === Infinity || (space.discrete && radius < 1);
  if (exact) {
    const query = queryOf(radius);
    return (source) => source.near(kind, query) as unknown as Party[];
  }
  // Two metrics differ most along a diagonal. The margin keeps the corner from rounding away.
  const diagonal = { x: 1, y: 1, z: space.dimensions - 2 };
  const measure = METRICS[metric];
  const stretch = Math.sqrt(Math.max(1, METRICS[own](diagonal) / measure(diagonal)));
  const cover = queryOf(radius * stretch * (1 + 1e-12));
  return (source) =>
    source
      .near(kind, cover)
      .filter(({ offset }) => measure(offset) <= radius * radius) as unknown as Party[];
}

function cellsNear(
  { source: { kind, cellSize }, target, metric }: Reach,
  radius: number,
  space: Space,
): Perceiver {
  const measure = !metricOf(space) || radius === Infinity ? undefined : METRICS[metric];
  const amongItsOwn = !kind && cellSize === target.cellSize;
  return (source, world) => {
    const cellSet = cellsOf(world, target.cellSize);
    const from = source.position;
    const found: Party[] = [];
    for (const cell of cellSet.around(source, radius)) {
      if (amongItsOwn && cell === source.cell) continue;
      const place = cellSet.geometry.placeOf(cell) as Vec2;
      if (!measure || measure(space.offset(from, place)) <= radius * radius)
        found.push(cellSet.open(cell));
    }
    return found;
  };
}

/** The metric of the space's own queries, unless it has no other. */
function metricOf(space: Space): Metric | undefined {
  if (!(space instanceof Grid)) return space.discrete ? undefined : 'euclidean';
  return space.neighbourhood === 'hexagonal' ? undefined : space.neighbourhood;
}

/** A target that lacks the field, such as a cell, is on no side, and is noticed either way. */
const alike =
  (field: string, wanted: boolean): Sense =>
  (source, other) => {
    const theirs: unknown = Reflect.get(other, field);
    return theirs === undefined || (theirs === Reflect.get(source, field)) === wanted;
  };

type Sense = (source: Party, other: Party) => boolean;

function sensesOf(perception: Perception, space: Space): Sense[] {
  const { fov = TAU, visible, same, different, where } = perception;
  const senses: Sense[] = [];
  if (same) senses.push(alike(same, true));
  if (different) senses.push(alike(different, false));
  if (fov < TAU) {
    if (space.type === 'graph') fail('A graph has no directions. Leave out fov.');
    const least = cos(fov / 2) - 1e-15;
    senses.push((source, other) => {
      const ahead = lineOfSight(source.heading, source.velocity) ?? fromAngle(0);
      const offset = source.offsetTo(other);
      return dot(offset, ahead) >= least * length(offset) * length(ahead);
    });
  }
  if (visible) senses.push((source, other) => source.sees(other));
  if (where) senses.push(where as Sense);
  return senses;
}
