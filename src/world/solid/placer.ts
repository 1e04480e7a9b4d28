import { fail } from '../../base/errors.js';
import { clamp, cos, sin, TAU } from '../../base/math.js';
import type { Vec3 } from '../../base/vec.js';
import { isOpen } from '../query/places.js';
import { STRIDE } from '../space/neighbour-buffer.js';
import type { Place, Space } from '../space/space.js';
import { REACH, slack, type Discs } from './discs.js';
import { Flood, type Passable } from './flood.js';

/** How many times a disc is pushed out of what it overlaps, before its place is given up. */
const PUSHES = 4;
/** How many points a body tries by itself, before it joins a search that has been that way. */
const OWN_POINTS = 24;
/** How many random places a body that was given none tries. */
const DRAWS = 8;
/** The rings on which a body seeks its way out of a wall, and the points on each. */
const RINGS = 200;
const RING_POINTS = 32;

/** Finds free places: for a birth, a teleport, or a body that a wall or its own growth has left no room. */
export class Placer {
  /** By each point that it has tried, a search that a crowd shares, so that no point is tried for each of them. */
  private readonly shared = new Map<string, Flood>();
  private discs!: Discs;
  private row = 0;
  private readonly ball = new Float64Array(4);
  private readonly from: Vec3 = { x: 0.5, y: 0.5, z: 0 };
  private readonly step: Vec3 = { x: 0.5, y: 0.5, z: 0 };
  private readonly normal: Vec3 = { x: 0.5, y: 0.5, z: 0.5 };
  /** The move that would end the deepest overlap. */
  private readonly push = { x: 0.5, y: 0.5 };

  constructor(
    private readonly space: Space,
    private readonly kinds: readonly Discs[],
    private readonly randomPlace: () => Place,
  ) {}

  /** Must follow whatever may free a place. */
  forget(): void {
    if (this.shared.size > 0) this.shared.clear();
  }

  /** Whether a body overlaps nothing where it is. It leaves that place in `point`. */
  fits(discs: Discs, row: number, point: Float64Array): boolean {
    this.discs = discs;
    this.row = row;
    point[0] = discs.column.data[2 * row];
    point[1] = discs.column.data[2 * row + 1];
    return !this.buried(point) && !this.overlaps(point, true);
  }

  /** Moves `point` to a free place nearby, on the same side of the walls. With `anywhere` it may draw another. */
  findRoom(discs: Discs, row: number, point: Float64Array, anywhere = false): void {
    const [x, y] = point;
    let found = this.search(discs, row, point);
    for (let draw = 1; !found && anywhere && draw < DRAWS && this.space.width < Infinity; draw++)
      found = this.search(discs, row, this.space.read(this.randomPlace(), point));
    if (!found) this.refuse(x, y);
  }

  /** The same for a body that must go somewhere, and crosses a wall if its own side is full. */
  evict(discs: Discs, row: number, point: Float64Array): void {
    const [x, y] = point;
    if (this.search(discs, row, point)) return;
    point.set([x, y]);
    if (!this.leap(point, true)) this.refuse(x, y);
  }

  private search(discs: Discs, row: number, point: Float64Array): boolean {
    this.discs = discs;
    this.row = row;
    if (!this.bringInside(point) || (this.buried(point) && !this.leap(point, false))) return false;
    const start = point.slice();
    if (this.pushFree(point, true)) return true;
    let spacing = 1;
    while (spacing < discs.radii[row]) spacing *= 2;
    while (spacing > discs.radii[row]) spacing /= 2;
    const own = new Flood(this.space, start, spacing, this.passable);
    let other: Flood | undefined;
    for (let tried = 0; tried < OWN_POINTS && own.next(point); tried++) {
      other ??= this.shared.get(own.latest);
      if (this.pushFree(point, true)) return true;
    }
    // Another's search may have passed over a place that this body fits, so its failure is not final.
    return (other !== undefined && this.goOn(other, point)) || this.goOn(own, point, true);
  }

  private goOn(flood: Flood, point: Float64Array, fresh = false): boolean {
    if (fresh) for (const key of flood.reached) this.shared.set(key, flood);
    while (flood.next(point)) {
      this.shared.set(flood.latest, flood);
      if (this.pushFree(point, true)) return true;
    }
    return false;
  }

  /** Moves `point` through anything, to the first place on widening rings that is free of walls, or of `bodies` too. */
  private leap(point: Float64Array, bodies: boolean): boolean {
    const [x, y] = point;
    const least = this.discs.radii[this.row] / 2;
    for (let ring = 0, away = least; ring < RINGS; ring++, away += Math.max(least, away / 10))
      for (let i = 0; i < RING_POINTS; i++) {
        point[0] = x + away * cos((i * TAU) / RING_POINTS);
        point[1] = y + away * sin((i * TAU) / RING_POINTS);
        if (!this.space.holds(point) || !this.bringInside(point)) continue;
        if (!this.buried(point) && this.pushFree(point, bodies)) return true;
      }
    return false;
  }

  /** Pushes `point` out of what it overlaps, through no wall, and says whether it is then free. */
  private pushFree(point: Float64Array, bodies: boolean): boolean {
    const { push } = this;
    for (let pushes = 0; this.overlaps(point, bodies); pushes++) {
      if (pushes === PUSHES || !this.passable(point, push.x, push.y)) return false;
      point[0] += push.x;
      point[1] += push.y;
      this.space.fit(point);
    }
    return true;
  }

  /** Whether the body would overlap anything at `point`. It leaves the way out of the deepest in `push`. */
  private overlaps(point: Float64Array, bodies: boolean): boolean {
    const { discs, row, normal, push, ball } = this;
    const radius = discs.radii[row];
    let deepest = 0;
    const note = (depth: number, allowed: number, x: number, y: number): void => {
      if (depth <= allowed || depth <= deepest) return;
      deepest = depth;
      push.x = x * depth;
      push.y = y * depth;
    };
    for (const piece of discs.wallsNear(point))
      note(radius - piece.gap(point[0], point[1], 0, normal), slack(radius), normal.x, normal.y);
    [ball[0], ball[1]] = point;
    for (const others of bodies ? this.kinds : []) {
      if (others.largest === 0) continue;
      ball[3] = radius + others.largest;
      const usual = REACH * discs.largest + others.largest;
      const { size, rows, offsets } = others.around(ball, usual, others === discs ? row : -1);
      for (let i = 0; i < size; i++) {
        const theirs = others.radii[rows[i]];
        const distance = Math.sqrt(offsets[i * STRIDE + 3]);
        const x = distance > 0 ? -offsets[i * STRIDE] / distance : 1;
        const y = distance > 0 ? -offsets[i * STRIDE + 1] / distance : 0;
        note(radius + theirs - distance, slack(Math.min(radius, theirs)), x, y);
      }
    }
    return deepest > 0;
  }

  private readonly passable: Passable = (point, x, y) => {
    const { from, step, normal, discs } = this;
    [from.x, from.y, step.x, step.y] = [point[0], point[1], x, y];
    const clearance = discs.radii[this.row] / 100;
    return (
      Math.sqrt(x * x + y * y) <= (REACH - 1) * discs.largest &&
      discs.wallsNear(point).every((piece) => piece.sweep(from, step, clearance, normal) > 1)
    );
  };

  private buried([x, y]: Float64Array): boolean {
    return !isOpen(this.space, { x, y });
  }

  /** Brings `point` a radius inside each edge, if the space is wide enough. */
  private bringInside(point: Float64Array): boolean {
    const { space } = this;
    const radius = this.discs.radii[this.row];
    for (const axis of [0, 1]) {
      const [low, extent] = [space.origin[axis], space.size[axis]];
      if (extent < 2 * radius) return false;
      if (extent < Infinity && !space.wraps[axis])
        point[axis] = clamp(point[axis], low + radius, low + extent - radius);
    }
    space.fit(point);
    return true;
  }

  private refuse(x: number, y: number): never {
    const { table, radii } = this.discs;
    return fail(
      `There is no room for a solid "${table.kind.name}" of radius ${radii[this.row]} ` +
        `within the walls around (${x}, ${y}). Use fewer or smaller bodies, or give them more room.`,
    );
  }
}
