import { add, dot, length, subtract, type Vec3, type Vector } from '../../../base/vec.js';
import type { Space } from '../../space/space.js';
import { SKIN } from '../piece.js';
import type { Shape } from '../shapes.js';
import type { Solids } from '../solids.js';
import { cornersOf, MARGIN, type Corner } from './corners.js';
import { Mesh, type Buckets } from './mesh.js';

/** A corner, or an end of the route. An end that is `cramped` by a shape may take any leg. */
export type Stop = Corner & { readonly cramped?: boolean };

/** The corners that legs from one corner lead to, in order, and the lengths of those legs. */
export interface Legs {
  readonly ends: readonly number[];
  readonly lengths: readonly number[];
}

/** The shapes that outlast a door's swing, with what has been worked out from them. */
export interface Fixtures {
  readonly solids: Solids;
  readonly corners: Map<string, Corner[]>;
  mesh?: Mesh;
}

/** Among this many corners or fewer, it is quicker to try each than to make a mesh. */
const FEW_CORNERS = 64;
const MAX_CLEARANCES = 16;
const COMPASS = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
  { x: 0, y: -1 },
];

/** The corners of the shapes, grown by a clearance, and the straight legs between them. Legs are found when first needed. */
export class CornerGraph {
  readonly corners: readonly Corner[];
  /** Whether it has three dimensions. */
  readonly solid: boolean;
  /** For each corner: 1 if it is in the open, 2 if not, or 0 if nobody has asked. */
  readonly #open: Uint8Array;
  readonly #legs: (Legs | undefined)[];
  readonly #mesh: Mesh | undefined;
  readonly #buckets: Buckets | undefined;
  /** The triangle of the mesh that holds each corner. */
  readonly #homes: Int32Array;

  constructor(
    readonly terrain: Solids,
    fixtures: Fixtures,
    readonly space: Space | undefined,
    readonly clearance: number,
  ) {
    const { shapes } = terrain;
    const solid = (this.solid = space
      ? space.dimensions > 2
      : shapes.some((shape) => shape.type === 'circle' && shape.centre.z !== undefined));
    const level = space && space.depth < Infinity ? space.floor + space.depth / 2 : 0;
    const grown = (some: readonly Shape[]): Corner[] =>
      some.flatMap((shape) => cornersOf(shape, clearance, level, solid));
    const fixed = fixtures.solids.shapes;
    const key = `${clearance} ${solid}`;
    if (fixtures.corners.size > MAX_CLEARANCES) fixtures.corners.clear();
    if (!fixtures.corners.has(key)) fixtures.corners.set(key, grown(fixed));
    const [kept, loose] = [
      fixtures.corners.get(key) as Corner[],
      grown(shapes.slice(fixed.length)),
    ];
    const { length: count } = (this.corners = kept.concat(loose));
    this.#open = new Uint8Array(count);
    this.#legs = new Array<undefined>(count).fill(undefined);
    this.#homes = new Int32Array(count);
    if (solid || space?.wrap || count <= FEW_CORNERS) return;
    this.#mesh =
      loose.length > kept.length
        ? new Mesh(shapes, boundsOf(space))
        : (fixtures.mesh ??= new Mesh(fixed, boundsOf(space)));
    this.#buckets = this.#mesh.sort(this.corners, this.#homes);
  }

  legsFrom(id: number): Legs {
    return (this.#legs[id] ??= this.#findLegs(id));
  }

  /** Some corners, in order, among which are all that a leg from an end of a route leads to. */
  around(end: Stop): Iterable<number> {
    // On a surface, rounding decides which side of it the mesh takes a point to be on.
    const onSurface = end.cramped && this.terrain.near(end, MARGIN / 10).length > 0;
    return this.#inSight(end, onSurface ? -1 : (this.#mesh?.locate(end.x, end.y) ?? -1));
  }

  /** Whether a corner is in the world and clear of the other shapes. */
  isOpen(id: number): boolean {
    const corner = this.corners[id];
    this.#open[id] ||=
      this.holds(corner) && !this.terrain.touches(corner, this.clearance + SKIN) ? 1 : 2;
    return this.#open[id] === 1;
  }

  /** The length of the leg from a stop to a corner, or infinity if there is none. */
  lengthTo(from: Stop, id: number): number {
    const to = this.corners[id];
    const way = to !== from && this.mayJoin(from, to) && this.isOpen(id) && this.leg(from, to);
    return way ? length(way) : Infinity;
  }

  /** A test that nearly every pair fails, before anything is allocated. */
  mayJoin(from: Stop, to: Stop): boolean {
    return (
      from.cramped ||
      to.cramped ||
      this.space?.wrap ||
      hugsBoth(from, to, to.x - from.x, to.y - from.y, to.z - from.z)
    );
  }

  leg(from: Stop, to: Stop): Vec3 | undefined {
    if (!this.mayJoin(from, to)) return undefined;
    const loose = from.cramped || to.cramped;
    for (const way of this.#ways(from, to))
      if (
        loose
          ? this.clear(from, way)
          : hugsBoth(from, to, way.x, way.y, way.z) &&
            !this.terrain.raycast(from, add(from, way), this.clearance)
      )
        return way;
    return undefined;
  }

  /** Each half is tried from its own end, since an end may move away from a shape but not toward. */
  clear(from: Vec3, way: Vec3): boolean {
    const { terrain, clearance } = this;
    const middle = add(from, way, 0.5);
    return (
      !terrain.raycast(from, middle, clearance) &&
      !terrain.raycast(add(from, way), middle, clearance) &&
      !terrain.contains(middle)
    );
  }

  offset(from: Vec3, to: Vec3): Vec3 {
    return this.space?.offset(from, to) ?? subtract(to, from);
  }

  holds({ x, y, z = 0 }: Vector): boolean {
    return this.space?.holds(Float64Array.of(x, y, z)) ?? true;
  }

  #findLegs(id: number): Legs {
    const from = this.corners[id];
    const legs = { ends: [] as number[], lengths: [] as number[] };
    for (const to of this.#inSight(from, this.#homes[id])) {
      const length = this.lengthTo(from, to);
      if (length === Infinity) continue;
      legs.ends.push(to);
      legs.lengths.push(length);
    }
    return legs;
  }

  #inSight(from: Stop, home: number): Iterable<number> {
    const [mesh, buckets] = [this.#mesh, this.#buckets];
    if (!mesh || !buckets || home < 0) return this.corners.keys();
    const { normal, slack } = from;
    const narrow = slack < 0.9;
    const spread = narrow ? slack / Math.sqrt(1 - slack * slack) : 1;
    const tangents = [-1, 1].map((sign) => ({ x: sign * normal.y, y: -sign * normal.x }));
    const found = [...buckets.strays];
    for (const way of narrow ? tangents : COMPASS)
      mesh.look(from, home, way, spread * 1.001, buckets, found);
    return Int32Array.from(found.filter((id) => this.mayJoin(from, this.corners[id])))
      .sort()
      .filter((id, i, ids) => id !== ids[i - 1]);
  }

  /** The straight ways between two points, the shortest first. Wrapping gives two on each axis. */
  #ways(from: Vec3, to: Vec3): Vec3[] {
    const { space } = this;
    const direct = this.offset(from, to);
    if (!space?.wrap) return [direct];
    const both = (part: number, extent: number): number[] =>
      extent < Infinity ? [part, part > 0 ? part - extent : part + extent] : [part];
    return both(direct.x, space.periods[0])
      .flatMap((x) => both(direct.y, space.periods[1]).map((y) => ({ x, y, z: direct.z })))
      .sort((a, b) => dot(a, a) - dot(b, b));
  }
}

const boundsOf = (space: Space | undefined): Vector[] =>
  space && space.width < Infinity
    ? [0, 1].map((far) => ({
        x: space.left + far * space.width,
        y: space.bottom + far * space.height,
      }))
    : [{ x: 0, y: 0 }];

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
