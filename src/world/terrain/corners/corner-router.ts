import { add, length, like, scale, type Vec3, type Vector } from '../../../base/vec.js';
import { SKIN } from '../piece.js';
import type { CornerGraph, Stop } from './corner-graph.js';
import { CornerSearch } from './corner-search.js';
import { BULGE, MARGIN } from './corners.js';

const MAX_PUSHES = 16;

/** Routes in a continuous space, by straight legs between the shapes' corners. */
export class CornerRouter {
  readonly #search: CornerSearch;
  /** An end that is nearer than this to a shape may lie inside the ring of its corners. */
  readonly #crampedWithin: number;

  constructor(private readonly graph: CornerGraph) {
    const widest = graph.terrain.shapes.reduce(
      (most, shape) =>
        Math.max(most, 'radius' in shape ? shape.radius : 'from' in shape ? shape.thickness : 0),
      0,
    );
    this.#crampedWithin = (widest + graph.clearance) * BULGE - widest + 2 * MARGIN;
    this.#search = new CornerSearch(graph);
  }

  route(from: Vector, to: Vector): Vector[] | undefined {
    const { graph } = this;
    if (graph.terrain.near(to, 0)[0]?.distance < -SKIN) return undefined;
    const last = like(from, to.x, to.y, to.z ?? 0);
    const here = { x: from.x, y: from.y, z: from.z ?? 0 };
    if (graph.clear(here, graph.offset(here, { x: to.x, y: to.y, z: to.z ?? 0 }))) return [last];
    const [exit, entry] = [this.#stepOut(from), this.#stepOut(to)];
    const start = this.#endAt(exit);
    const legs = this.#legsBetween(start, this.#endAt(entry));
    if (!legs) return undefined;
    const points: Vec3[] = [start];
    for (const leg of graph.is3D ? this.#levelled(start, legs) : legs)
      for (const way of this.#split(leg)) points.push(add(points[points.length - 1], way));
    const point = new Float64Array(3);
    const waypoints = points
      .slice(exit === from ? 1 : 0, entry === to ? -1 : undefined)
      .map(({ x, y, z }) => {
        point.set([x, y, z]);
        graph.space?.fit(point);
        return like(from, point[0], point[1], point[2]);
      });
    return [...waypoints, last];
  }

  #endAt({ x, y, z = 0 }: Vector): Stop {
    const cramped = this.graph.terrain.touches({ x, y, z }, this.#crampedWithin);
    return { x, y, z, normal: { x: 0, y: 0, z: 0 }, slack: 1, cramped };
  }

  #legsBetween(start: Stop, goal: Stop): Vec3[] | undefined {
    const { graph } = this;
    const direct = graph.offset(start, goal);
    if (graph.clear(start, direct)) return [direct];
    const ids = this.#search.find(start, goal);
    if (!ids) return undefined;
    const stops = [start, ...ids.map((id) => graph.corners[id]), goal];
    // Only where the space wraps is there more than one straight way between two stops.
    const way = (from: Stop, to: Stop): Vec3 =>
      graph.space?.wrap ? (graph.leg(from, to) as Vec3) : graph.offset(from, to);
    return stops.slice(1).map((to, i) => way(stops[i], to));
  }

  /** Spreads the change in depth evenly over the legs, unless a sphere is then in the way. */
  #levelled(start: Vec3, legs: Vec3[]): Vec3[] {
    const run = ({ x, y }: Vec3): number => length({ x, y });
    const total = (part: (way: Vec3) => number): number =>
      legs.reduce((sum, way) => sum + part(way), 0);
    const slope = total(({ z }) => z) / (total(run) || 1);
    const even = legs.map((way) => ({ ...way, z: slope * run(way) }));
    let at = start;
    const free = even.every((way) => this.graph.clear(at, way) && (at = add(at, way)));
    return free && total(run) > 0 ? even : legs;
  }

  /** Splits a leg that goes the long way round, so that the shortest offsets follow it. */
  #split(way: Vec3): Vec3[] {
    const { space } = this.graph;
    return space?.wrap &&
      (Math.abs(way.x) >= space.periods[0] / 2 || Math.abs(way.y) >= space.periods[1] / 2)
      ? Array<Vec3>(3).fill(scale(way, 1 / 3))
      : [way];
  }

  /** The point itself, or if it is within the clearance, the nearest that is not. */
  #stepOut(point: Vector): Vector {
    const { terrain, clearance } = this.graph;
    let out = point;
    for (let push = 0; push < MAX_PUSHES; push++) {
      const [surface] = terrain.near(out, clearance);
      if (!surface || surface.distance > clearance - SKIN) break;
      const next = add(surface.point, surface.normal, clearance + MARGIN);
      if (!this.graph.holds(next) || (surface.distance > 0 && terrain.raycast(out, next))) break;
      out = next;
    }
    return out;
  }
}
