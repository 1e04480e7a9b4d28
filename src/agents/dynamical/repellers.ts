import { fail, inRange } from '../../base/errors.js';
import { asin, atan2, cos, exp, tanh, wrapAngle } from '../../base/math.js';
import type { Space } from '../../world/space/space.js';
import { exactly } from '../../world/internal.js';
import type { Vec2 } from '../../base/vec.js';

/** A point, or anything that has a position. */
export type Spot = Vec2 | { readonly position: Vec2 };

export interface Disc {
  readonly position: Vec2;
  readonly radius: number;
}

/** Obstacles are ignored beyond this many falloffs, where they have under 2% of their strength. */
const REACH = 4;
/** The angle that an agent keeps between its heading and twice an obstacle's half-width. */
const SAFETY = 0.4;
/** How sharply an obstacle stops repelling outside that angle. */
const SHARPNESS = 20;
/** An agent counts as this much wider than it is, so that a gap a little too narrow repels it. */
const WIDENING = 1.6;
/** For each obstacle: bearing ψ, half-width Δ, nearness D, its window's cosine, distance and size. */
const STRIDE = 6;

/** The obstacles around one agent, as angles. */
export class Repellers {
  count = 0;
  /** The sum of D: about 1 for each obstacle that the agent touches. */
  nearness = 0;
  readonly #seen: number[] = [];
  #beyond = 0;

  constructor(
    private readonly what: string,
    private readonly radius: number,
    private readonly falloff: number,
  ) {}

  /** Looks around `from`. What lies farther off than the target is not in the way. */
  survey(space: Space, from: Vec2, distance: number, others: readonly (Spot | Disc)[] = []): void {
    if (space.type !== 'continuous' || space.custom || space.dimensions !== 2)
      fail(`${this.what} needs a continuous space with two dimensions.`);
    const { radius, falloff } = this;
    this.count = this.nearness = 0;
    this.#beyond = Math.min(distance, REACH * falloff);
    const terrain = exactly(space.terrain);
    if (terrain)
      for (const { shape, normal, distance: gap } of terrain.near(from, this.#beyond + radius)) {
        // A flat side counts as a disc behind its nearest point.
        const size = shape.type === 'circle' ? shape.radius : falloff;
        this.#add(-normal.x, -normal.y, gap + size, size);
      }
    for (const other of others) {
      const { x, y } = space.offset(from, 'position' in other ? other.position : other);
      const size = 'radius' in other ? inRange(other.radius, "A repeller's radius", 0) : radius;
      this.#add(x, y, Math.sqrt(x * x + y * y), size);
    }
  }

  /** Σ R·W·D: how hard, and which way, the obstacles turn an agent with this heading. */
  push(heading: number): number {
    const seen = this.#seen;
    let sum = 0;
    for (let at = 0; at < STRIDE * this.count; at += STRIDE) {
      // An obstacle that is dead ahead would turn the agent neither way, so it is nudged to the left.
      const miss = wrapAngle(heading - seen[at]) || 1e-3;
      const inside = SHARPNESS * (cos(miss) - seen[at + 3]);
      if (inside < -8) continue;
      const widths = miss / seen[at + 1];
      sum += widths * exp(1 - Math.abs(widths)) * ((tanh(inside) + 1) / 2) * seen[at + 2];
    }
    return sum;
  }

  /** The nearness of the nearest obstacle that covers `bearing`, or 0. */
  hiding(bearing: number): number {
    const seen = this.#seen;
    let most = 0;
    for (let at = 0; at < STRIDE * this.count; at += STRIDE)
      if (Math.abs(wrapAngle(bearing - seen[at])) < seen[at + 1])
        most = Math.max(most, seen[at + 2]);
    return most;
  }

  /** How far the agent can go along `heading` before it touches something. */
  room(heading: number): number {
    const seen = this.#seen;
    let room = Infinity;
    for (let at = 0; at < STRIDE * this.count; at += STRIDE) {
      const miss = wrapAngle(heading - seen[at]);
      if (Math.abs(miss) >= seen[at + 1]) continue;
      const [distance, size] = [seen[at + 4], seen[at + 5]];
      const along = distance * cos(miss);
      const halfChordSquared = size * size - distance * distance + along * along;
      if (halfChordSquared > 0) room = Math.min(room, along - Math.sqrt(halfChordSquared));
    }
    return Math.max(0, room);
  }

  /** Notes a disc of radius `size` whose centre is `distance` away, in the direction (x, y). */
  #add(x: number, y: number, distance: number, size: number): void {
    const both = this.radius + size;
    const gap = Math.max(0, distance - both);
    if (gap > this.#beyond) return;
    const wide = WIDENING * this.radius + size;
    const halfWidth = distance > wide ? asin(wide / distance) : Math.PI / 2;
    const nearness = exp(-gap / this.falloff);
    const seen = this.#seen;
    const at = STRIDE * this.count++;
    seen[at] = atan2(y, x);
    seen[at + 1] = halfWidth;
    seen[at + 2] = nearness;
    seen[at + 3] = cos(Math.min(Math.PI, 2 * halfWidth + SAFETY));
    seen[at + 4] = distance;
    seen[at + 5] = both;
    this.nearness += nearness;
  }
}
