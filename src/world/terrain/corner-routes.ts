import type { Space } from '../space/space.js';
import { add, dot, length, like, scale, subtract, type Vec3, type Vector } from '../../base/vec.js';
import { BULGE, cornersOf, MARGIN, type Corner } from './corners.js';
import { SKIN } from './piece.js';
import { search, type Router } from './search.js';
import type { Solids } from './solids.js';

/** A corner, or an end of the route. An end that is `cramped` by a shape may take any leg. */
type Stop = Corner & { readonly cramped?: boolean };

const MAX_PUSHES = 16;

/** Routes in a continuous space: A* over the straight legs between the shapes' corners. */
export function cornerRouter(terrain: Solids, space: Space | undefined, clearance: number): Router {
  const { shapes } = terrain;
  const solid = space
    ? space.dimensions > 2
    : shapes.some((shape) => shape.type === 'circle' && shape.centre.z !== undefined);
  const level = space && space.depth < Infinity ? space.floor + space.depth / 2 : 0;
  const inside = ({ x, y, z }: Vec3): boolean => space?.holds(Float64Array.of(x, y, z)) ?? true;
  const corners = shapes
    .flatMap((shape) => cornersOf(shape, clearance, level, solid))
    .filter((corner) => inside(corner) && terrain.near(corner, clearance + SKIN).length === 0);
  const widest = shapes.reduce(
    (most, shape) =>
      Math.max(most, 'radius' in shape ? shape.radius : 'from' in shape ? shape.thickness : 0),
    0,
  );
  const elbowRoom = (widest + clearance) * BULGE - widest + 2 * MARGIN;
  /** The legs from each corner that a search has reached. */
  const known: [to: number, cost: number][][] = [];
  const offset = (from: Vec3, to: Vec3): Vec3 => space?.offset(from, to) ?? subtract(to, from);

  /** The straight ways between two points, the shortest first. Wrapping gives two on each axis. */
  function ways(from: Vec3, to: Vec3): Vec3[] {
    const direct = offset(from, to);
    if (!space?.wrap) return [direct];
    const both = (part: number, extent: number): number[] =>
      extent < Infinity ? [part, part > 0 ? part - extent : part + extent] : [part];
    return both(direct.x, space.periods[0])
      .flatMap((x) => both(direct.y, space.periods[1]).map((y) => ({ x, y, z: direct.z })))
      .sort((a, b) => dot(a, a) - dot(b, b));
  }

  /** Each half is tried from its own end, since an end may move away from a shape but not toward. */
  const clear = (from: Vec3, way: Vec3): boolean => {
    const middle = add(from, way, 0.5);
    return (
      !terrain.raycast(from, middle, clearance) &&
      !terrain.raycast(add(from, way), middle, clearance) &&
      !terrain.contains(middle)
    );
  };

  function leg(from: Stop, to: Stop): Vec3 | undefined {
    const loose = from.cramped || to.cramped;
    // Nearly every pair fails here, before anything is allocated.
    if (!loose && !space?.wrap && !hugsBoth(from, to, to.x - from.x, to.y - from.y, to.z - from.z))
      return undefined;
    return ways(from, to).find((way) =>
      loose
        ? clear(from, way)
        : hugsBoth(from, to, way.x, way.y, way.z) &&
          !terrain.raycast(from, add(from, way), clearance),
    );
  }

  function legsFrom(from: Stop): [to: number, cost: number][] {
    const legs: [number, number][] = [];
    corners.forEach((to, id) => {
      const way = to === from ? undefined : leg(from, to);
      if (way) legs.push([id, length(way)]);
    });
    return legs;
  }

  function endAt({ x, y, z = 0 }: Vector): Stop {
    const cramped = terrain.near({ x, y, z }, elbowRoom).length > 0;
    return { x, y, z, normal: { x: 0, y: 0, z: 0 }, slack: 1, cramped };
  }

  function legsBetween(start: Stop, goal: Stop): Vec3[] | undefined {
    const direct = offset(start, goal);
    if (clear(start, direct)) return [direct];
    const stop = (id: number): Stop => (id === -1 ? start : id === -2 ? goal : corners[id]);
    const links = (id: number, visit: (to: number, cost: number) => void): void => {
      const legs = id < 0 ? legsFrom(start) : (known[id] ??= legsFrom(corners[id]));
      for (const [to, cost] of legs) visit(to, cost);
      const last = leg(stop(id), goal);
      if (last) visit(-2, length(last));
    };
    const ids = search({ links, estimate: (id) => length(offset(stop(id), goal)) }, -1, -2);
    return ids?.map((id, i) => leg(stop(i > 0 ? ids[i - 1] : -1), stop(id))!);
  }

  /** Spreads the change in depth evenly over the legs, unless a sphere is then in the way. */
  function levelled(start: Vec3, legs: Vec3[]): Vec3[] {
    const run = ({ x, y }: Vec3): number => length({ x, y });
    const total = (part: (way: Vec3) => number): number =>
      legs.reduce((sum, way) => sum + part(way), 0);
    const slope = total(({ z }) => z) / (total(run) || 1);
    const even = legs.map((way) => ({ ...way, z: slope * run(way) }));
    let at = start;
    const free = even.every((way) => clear(at, way) && (at = add(at, way)));
    return free && total(run) > 0 ? even : legs;
  }

  /** Splits a leg that goes the long way round, so that the shortest offsets follow it. */
  const split = (way: Vec3): Vec3[] =>
    space?.wrap &&
    (Math.abs(way.x) >= space.periods[0] / 2 || Math.abs(way.y) >= space.periods[1] / 2)
      ? Array<Vec3>(3).fill(scale(way, 1 / 3))
      : [way];

  /** The point itself, or if it is within the clearance, the nearest that is not. */
  function stepOut(point: Vector): Vector {
    let out = point;
    for (let push = 0; push < MAX_PUSHES; push++) {
      const [surface] = terrain.near(out, clearance);
      if (!surface || surface.distance > clearance - SKIN) break;
      const next = add(surface.point, surface.normal, clearance + MARGIN);
      if (!inside({ z: 0, ...next }) || (surface.distance > 0 && terrain.raycast(out, next))) break;
      out = next;
    }
    return out;
  }

  return (from, to) => {
    if (terrain.near(to, 0)[0]?.distance < -SKIN) return undefined;
    const last = like(from, to.x, to.y, to.z ?? 0);
    const here = { x: from.x, y: from.y, z: from.z ?? 0 };
    if (clear(here, offset(here, { x: to.x, y: to.y, z: to.z ?? 0 }))) return [last];
    const [exit, entry] = [stepOut(from), stepOut(to)];
    const start = endAt(exit);
    const legs = legsBetween(start, endAt(entry));
    if (!legs) return undefined;
    const points: Vec3[] = [start];
    for (const way of (solid ? levelled(start, legs) : legs).flatMap(split))
      points.push(add(points[points.length - 1], way));
    const waypoints = points
      .slice(exit === from ? 1 : 0, entry === to ? -1 : undefined)
      .map(({ x, y, z }) => {
        const point = Float64Array.of(x, y, z);
        space?.fit(point);
        return like(from, point[0], point[1], point[2]);
      });
    return [...waypoints, last];
  };
}

/** Whether a leg is a tangent at both ends. No other leg can be part of a shortest route. */
function hugsBoth(from: Corner, to: Corner, x: number, y: number, z: number): boolean {
  const squared = x * x + y * y + z * z;
  const leaving = from.normal.x * x + from.normal.y * y + from.normal.z * z;
  const arriving = to.normal.x * x + to.normal.y * y + to.normal.z * z;
  return (
    leaving * leaving <= from.slack * from.slack * squared &&
    arriving * arriving <= to.slack * to.slack * squared
  );
}
