/** Questions to the terrain. Pincer's obstacles answer exactly, and any other by plain rays. */
import { TAU } from '../../base/math.js';
import type { RayHit, Space, Terrain } from '../../world/space/space.js';
import { exactly } from '../../world/internal.js';
import type { Shape } from '../../world/terrain/shapes.js';
import { add, dot, fromAngle, length, normalize, scale, type Vector } from '../../base/vec.js';
import type { SteeringContext } from './context.js';
import { MutableVec3 } from './mutable-vec3.js';

const RAYS = 32;
const WAYS = Array.from({ length: RAYS }, (_, i) => fromAngle((i * TAU) / RAYS));
const WHISKERS = [
  [0, 0],
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const end = new MutableVec3();

/** What a ball of `radius` meets as it goes `distance` along `forward`. */
export function sweep(
  me: SteeringContext,
  terrain: Terrain,
  forward: MutableVec3,
  distance: number,
  radius: number,
): RayHit | undefined {
  const exact = exactly(terrain);
  if (exact)
    return exact.raycast(me.position, end.copy(me.position).add(forward, distance), radius);
  const here = me.position.plain(me.is3D);
  const hits = WHISKERS.slice(0, me.is3D ? 5 : 3).map(([left, up]) => {
    const aside = end.set(0, left * radius, up * radius).orient(forward);
    const from = add(here, aside);
    return terrain.raycast(from, add(from, forward, distance + radius));
  });
  const hit = nearestOf([...hits, nearestSurface(terrain, here, radius, forward)]);
  return (
    hit && { point: hit.point, normal: hit.normal, distance: Math.max(0, hit.distance - radius) }
  );
}

/** The closest surface within `range`. Plain rays are cast only on the side `toward`, if given. */
export function nearestSurface(
  terrain: Terrain,
  point: Vector,
  range: number,
  toward?: Vector,
): RayHit | undefined {
  const exact = exactly(terrain);
  if (exact) return exact.near(point, range)[0];
  const ways = toward ? WAYS.filter((way, i) => i % 4 === 0 && dot(way, toward) > 0) : WAYS;
  return nearestOf(cast(terrain, point, ways, range));
}

/** Adds to `out` the normal of each surface within `range`, the more the nearer it is. */
export function addEscape(
  terrain: Terrain,
  point: Vector,
  range: number,
  out: MutableVec3,
): MutableVec3 {
  const hits = exactly(terrain)?.near(point, range) ?? cast(terrain, point, WAYS, range);
  for (const hit of hits) if (hit) out.add(end.read(hit.normal), 1 - hit.distance / range);
  return out;
}

/** The nearest place `gap` behind the cover within `range`, as seen from `threat`. */
export function shelter(
  me: SteeringContext,
  terrain: Terrain,
  threat: Vector,
  range: number,
  gap: number,
): Vector | undefined {
  const { space } = me;
  const here = me.position.plain(me.is3D);
  const ranked = (spots: Vector[]): Vector[] =>
    spots
      .map((spot) => ({ spot, away: space.distance(here, spot) }))
      .sort((a, b) => a.away - b.away)
      .map(({ spot }) => spot);
  const exact = exactly(terrain);
  if (exact)
    return ranked(
      exact.near(here, range).map(({ shape }) => behind(shape, threat, gap, space)),
    ).find((spot) => !exact.contains(spot) && terrain.raycast(threat, spot));
  const far = length(add(here, threat, -1)) + range;
  const spots = WAYS.flatMap((way) => {
    const back = terrain.raycast(add(threat, way, far), threat);
    return back && back.distance > gap ? [add(back.point, way, gap)] : [];
  });
  return ranked(spots)[0];
}

const cast = (
  terrain: Terrain,
  from: Vector,
  ways: Vector[],
  range: number,
): (RayHit | undefined)[] => ways.map((way) => terrain.raycast(from, add(from, way, range)));

function behind(shape: Shape, threat: Vector, gap: number, space: Space): Vector {
  const points: readonly Vector[] =
    shape.type === 'circle'
      ? [shape.centre]
      : shape.type === 'wall'
        ? [shape.from, shape.to]
        : shape.points;
  const padding =
    shape.type === 'circle' ? shape.radius : shape.type === 'wall' ? shape.thickness / 2 : 0;
  const centre = scale(
    points.reduce((sum, point) => add(sum, point)),
    1 / points.length,
  );
  const toCentre = space.offset(threat, { z: threat.z, ...centre });
  const way = normalize(toCentre);
  const depth = points.reduce((most, point) => Math.max(most, dot(add(point, centre, -1), way)), 0);
  return add(add(threat, toCentre), way, depth + padding + gap);
}

const nearestOf = (hits: (RayHit | undefined)[]): RayHit | undefined =>
  hits.reduce(
    (best, hit) => (hit && (!best || hit.distance < best.distance) ? hit : best),
    undefined,
  );
