import { fail } from '../../base/errors.js';
import { grown } from '../../base/grown.js';
import type { Vec3 } from '../../base/vec.js';
import { STRIDE } from '../space/neighbour-buffer.js';
import type { Space } from '../space/space.js';
import { SKIN } from '../terrain/piece.js';
import { REACH, type Discs } from './discs.js';
import { WAITING } from './pending-moves.js';

/** A move is swept in strides of this many of its kind's largest radius, each against what is near it. */
const STRIDE_RADII = REACH - 1;
const MAX_STRIDES = 1_000_000;
/** How many surfaces one stride may slide along. */
const SLIDES = 4;
/** A touch later than this in a stride is one that ends it exactly, but for rounding. */
const ALL_BUT = 0.999999999;
/** The numbers kept of a body that is near: the x and y of its offset, the sum of the radii, its kind and its row. */
const NEAR = 5;

/** Collide and slide: a disc goes until it touches, and goes on with the part of its move that is along the surface. */
export class Slider {
  /** Where the last move ended. It is also the ball in which the next stride searches. */
  readonly point = new Float64Array(4);
  /** Whether it met anything. */
  deflected = false;
  /** The kind of the body that it stopped to wait for, or −1, and that body's row. */
  awaitedKind = -1;
  awaitedRow = 0;
  private near = new Float64Array(0);
  private count = 0;
  private readonly velocity = new Float64Array(2);
  private readonly from: Vec3 = { x: 0.5, y: 0.5, z: 0 };
  private readonly rest: Vec3 = { x: 0.5, y: 0.5, z: 0 };
  private readonly normal: Vec3 = { x: 0.5, y: 0.5, z: 0.5 };

  constructor(
    private readonly space: Space,
    private readonly kinds: readonly Discs[],
  ) {}

  /**
   * Works out where the move at `at` in `steps` takes a body. If one that has yet to make its own move
   * is in the way, it stops early, and leaves what remains in `steps`.
   */
  slide(discs: Discs, row: number, steps: Float64Array, at: number): void {
    const { point, rest } = this;
    const { data } = discs.column;
    const length = Math.sqrt(steps[at] * steps[at] + steps[at + 1] * steps[at + 1]);
    const strides = Math.ceil(length / (STRIDE_RADII * discs.largest));
    point[0] = data[2 * row];
    point[1] = data[2 * row + 1];
    this.deflected = false;
    this.awaitedKind = -1;
    for (let made = 0; made < strides; made++) {
      if (made === MAX_STRIDES) refuseLength(discs, length);
      rest.x = steps[at] / strides;
      rest.y = steps[at + 1] / strides;
      const free = this.stride(discs, row);
      this.space.fit(point);
      if (this.awaitedKind >= 0) {
        steps[at] *= 1 - made / strides;
        steps[at + 1] *= 1 - made / strides;
      }
      if (!free) return;
    }
  }

  /** Moves `point` by `rest`, and says whether it can go on. */
  private stride(discs: Discs, row: number): boolean {
    const { point, from, rest, normal } = this;
    const { x: wantedX, y: wantedY } = rest;
    const radius = discs.radii[row];
    const pieces = discs.wallsNear(point);
    this.gather(discs, row);
    const { near, count } = this;
    // Offsets from the stride's start keep their precision far from the origin.
    let x = 0;
    let y = 0;
    for (let slide = 0; slide < SLIDES; slide++) {
      let time = ALL_BUT;
      let met = -1;
      let normalX = 0;
      let normalY = 0;
      const speed = rest.x * rest.x + rest.y * rest.y;
      for (let at = 0; at < count; at += NEAR) {
        const toX = near[at] - x;
        const toY = near[at + 1] - y;
        const reach = near[at + 2];
        const closing = toX * rest.x + toY * rest.y;
        if (closing <= SKIN * reach) continue;
        const room = closing * closing - speed * (toX * toX + toY * toY - reach * reach);
        if (room <= 0) continue;
        const touch = Math.max(0, (closing - Math.sqrt(room)) / speed);
        if (touch >= time) continue;
        time = touch;
        met = at;
        normalX = rest.x * touch - toX;
        normalY = rest.y * touch - toY;
      }
      from.x = point[0] + x;
      from.y = point[1] + y;
      for (let i = 0; i < pieces.length; i++) {
        const touch = Math.max(0, pieces[i].sweep(from, rest, radius, normal));
        if (touch >= time) continue;
        time = touch;
        met = -1;
        normalX = normal.x;
        normalY = normal.y;
      }
      if (slide === 0 && met >= 0 && this.waitsFor(met)) return false;
      if (time === ALL_BUT) time = 1;
      x += rest.x * time;
      y += rest.y * time;
      if (time === 1) break;
      const size = Math.sqrt(normalX * normalX + normalY * normalY);
      normal.x = normalX / size;
      normal.y = normalY / size;
      this.deflect(discs, row, met);
      const into = rest.x * normal.x + rest.y * normal.y;
      rest.x = (rest.x - into * normal.x) * (1 - time);
      rest.y = (rest.y - into * normal.y) * (1 - time);
      if (rest.x * wantedX + rest.y * wantedY <= 0) break;
    }
    point[0] += x;
    point[1] += y;
    return !this.deflected || Math.abs(x) + Math.abs(y) > 1e-6 * radius;
  }

  /** Lists the bodies that a stride of `rest` from `point` might touch. */
  private gather(discs: Discs, row: number): void {
    const { kinds, point, rest } = this;
    const radius = discs.radii[row];
    const reach = radius + Math.sqrt(rest.x * rest.x + rest.y * rest.y);
    let count = 0;
    for (let kind = 0; kind < kinds.length; kind++) {
      const others = kinds[kind];
      if (others.largest === 0) continue;
      point[3] = reach + others.largest;
      const usual = REACH * discs.largest + others.largest;
      const { size, rows, offsets } = others.around(point, usual, others === discs ? row : -1);
      if (count + size * NEAR > this.near.length)
        this.near = grown(this.near, new Float64Array(2 * (count + size * NEAR)));
      const { near } = this;
      for (let i = 0; i < size; i++, count += NEAR) {
        near[count] = offsets[i * STRIDE];
        near[count + 1] = offsets[i * STRIDE + 1];
        near[count + 2] = radius + others.radii[rows[i]];
        near[count + 3] = kind;
        near[count + 4] = rows[i];
      }
    }
    this.count = count;
  }

  private waitsFor(met: number): boolean {
    const kind = this.near[met + 3];
    const row = this.near[met + 4];
    if (this.kinds[kind].moves.status[row] !== WAITING) return false;
    this.awaitedKind = kind;
    this.awaitedRow = row;
    return true;
  }

  /** A body loses the part of its velocity that closes on what it met, along `normal`. */
  private deflect({ velocities }: Discs, row: number, met: number): void {
    const { near, normal } = this;
    this.deflected = true;
    if (velocities === undefined) return;
    const theirs = met < 0 ? undefined : this.kinds[near[met + 3]].velocities?.data;
    const at = met < 0 ? 0 : 2 * near[met + 4];
    const allowed = theirs ? Math.min(0, theirs[at] * normal.x + theirs[at + 1] * normal.y) : 0;
    const x = velocities.data[2 * row];
    const y = velocities.data[2 * row + 1];
    const excess = x * normal.x + y * normal.y - allowed;
    if (excess >= 0) return;
    this.velocity[0] = x - excess * normal.x;
    this.velocity[1] = y - excess * normal.y;
    velocities.putAxes(row, this.velocity);
  }
}

function refuseLength({ table }: Discs, length: number): never {
  return fail(
    `A solid "${table.kind.name}" cannot go ${length} in one move, which is over ` +
      `${STRIDE_RADII * MAX_STRIDES} radii. To jump there, use teleport().`,
  );
}
