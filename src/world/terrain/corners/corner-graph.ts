import { add, dot, length, subtract, type Vec3, type Vector } from '../../../base/vec.js';
import type { Space } from '../../space/space.js';
import { SKIN } from '../piece.js';
import type { Shape } from '../shapes.js';
import type { Geometry } from '../geometry.js';
import { cornersOf, type Corner } from './corners.js';

/** A corner, or an end of the route. An end that is `cramped` by a shape may take any leg. */
export type Stop = Corner & { readonly cramped?: boolean };

/** How far routes stay from the shapes, and their corners from the edges of the space. */
export interface Clearances {
  readonly clearance: number;
  readonly inset: number;
}

/** For each leg from one corner, in order: the corner that it leads to, and then its length. */
export type Legs = readonly number[];

/**
 * The corners of the shapes, grown by a clearance, and the straight legs between them, which are
 * found when first needed. This one tries every pair. Its subclasses have the same legs, and find them sooner.
 */
export class CornerGraph {
  /** Whether it has three dimensions. */
  readonly is3D: boolean;
  /** Those that are in the world, and clear of every shape. */
  readonly corners: readonly Corner[];
  readonly clearance: number;
  readonly #legs: (Legs | undefined)[];

  constructor(
    readonly terrain: Geometry,
    readonly space: Space | undefined,
    readonly clearances: Clearances,
    corners?: readonly Corner[],
  ) {
    this.clearance = clearances.clearance;
    this.is3D = hasDepth(terrain, space);
    this.corners = corners ?? terrain.shapes.flatMap((shape) => this.openCornersOf(shape));
    this.#legs = new Array<undefined>(this.corners.length).fill(undefined);
  }

  openCornersOf(shape: Shape): Corner[] {
    const { space, terrain, clearance } = this;
    const level = space && space.depth < Infinity ? space.floor + space.depth / 2 : 0;
    const { inset } = this.clearances;
    const fits = (corner: Corner): boolean =>
      [-inset, inset].every((by) =>
        this.holds({ x: corner.x + by, y: corner.y + by, z: corner.z }),
      );
    return cornersOf(shape, clearance, level, this.is3D).filter(
      (corner) => fits(corner) && !terrain.touches(corner, clearance + SKIN),
    );
  }

  legsFrom(id: number): Legs {
    return (this.#legs[id] ??= this.findLegs(id));
  }

  /** Some corners, in order, among which are all that a leg from a stop leads to. */
  around(from: Stop): readonly number[] {
    const { corners } = this;
    const ids: number[] = [];
    for (let id = 0; id < corners.length; id++) if (this.mayJoin(from, corners[id])) ids.push(id);
    return ids;
  }

  /** The length of the leg between two stops, or infinity if there is none. */
  lengthOf(from: Stop, to: Stop): number {
    const way = to === from ? undefined : this.leg(from, to);
    return way ? length(way) : Infinity;
  }

  /** A test that nearly every pair fails, before anything is allocated. */
  mayJoin(from: Stop, to: Stop): boolean {
    return (
      from.cramped ||
      to.cramped ||
      this.space?.wrap ||
      isTangentAtBoth(from, to, to.x - from.x, to.y - from.y, to.z - from.z)
    );
  }

  leg(from: Stop, to: Stop): Vec3 | undefined {
    if (!this.mayJoin(from, to)) return undefined;
    const loose = from.cramped || to.cramped;
    if (!this.space?.wrap) {
      const way = { x: to.x - from.x, y: to.y - from.y, z: to.z - from.z };
      return (loose ? this.clear(from, way) : !this.blocks(from, way)) ? way : undefined;
    }
    return this.#ways(from, to, this.space).find((way) =>
      loose
        ? this.clear(from, way)
        : isTangentAtBoth(from, to, way.x, way.y, way.z) && !this.blocks(from, way),
    );
  }

  /** Whether anything comes within the clearance of a way that starts in the open. */
  blocks(from: Vec3, way: Vec3): boolean {
    return this.terrain.raycast(from, add(from, way), this.clearance) !== undefined;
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
    point[0] = x;
    point[1] = y;
    point[2] = z;
    return this.space?.holds(point) ?? true;
  }

  protected findLegs(id: number): Legs {
    return this.legsAmong(this.corners[id], this.around(this.corners[id]));
  }

  protected legsAmong(from: Stop, ids: readonly number[], legs: number[] = []): Legs {
    for (const id of ids) {
      const length = this.lengthOf(from, this.corners[id]);
      if (length < Infinity) legs.push(id, length);
    }
    return legs;
  }

  /** Wrapping gives two straight ways on each axis. The shortest comes first. */
  #ways(from: Vec3, to: Vec3, { periods }: Space): Vec3[] {
    const direct = this.offset(from, to);
    const both = (part: number, extent: number): number[] =>
      extent < Infinity ? [part, part > 0 ? part - extent : part + extent] : [part];
    return both(direct.x, periods[0])
      .flatMap((x) => both(direct.y, periods[1]).map((y) => ({ x, y, z: direct.z })))
      .sort((a, b) => dot(a, a) - dot(b, b));
  }
}

const point = new Float64Array(3);

export const hasDepth = ({ shapes }: Geometry, space: Space | undefined): boolean =>
  space
    ? space.dimensions > 2
    : shapes.some((shape) => shape.type === 'circle' && shape.centre.z !== undefined);

/** Whether a leg is a tangent at both ends. No other leg can be part of a shortest route. */
function isTangentAtBoth(from: Corner, to: Corner, x: number, y: number, z: number): boolean {
  const squared = x * x + y * y + z * z;
  const leaving = from.normal.x * x + from.normal.y * y + from.normal.z * z;
  const arriving = to.normal.x * x + to.normal.y * y + to.normal.z * z;
  return (
    leaving * leaving <= from.slack * from.slack * squared &&
    arriving * arriving <= to.slack * to.slack * squared
  );
}
